"""Knowledge bases of many kinds, made up around annotated texts for the ranker to practise on.

They differ in what users' differ in: long, short or no descriptions; counts, a mere order or
nothing; types and links or not; and in whether the right entry is there at all.
"""

import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from math import exp
from pathlib import Path
from typing import NamedTuple

from namesakes.indexer.linking.vectors import load_vectors
from namesakes.kb import Alias, Entry, KnowledgeBase, write
from namesakes.kb.entry import without_qualifier
from namesakes.records import Chain, Span
from namesakes.text.folding import folded_words, name_key
from namesakes.text.profiles import find_phrases
from namesakes.text.topics import load_topics
from training.biographies import Biography, core
from training.linker.corpus import read_openings, read_pages
from training.linker.texts import Text

ABSENT = ""
Answers = dict[Span, str]  # an entry's ID, or ABSENT; names that are not listed are not judged


class Exercise(NamedTuple):
    entries: list[Entry]
    texts: Sequence[Text]
    answers: list[Answers]
    in_passing: bool = False  # the texts name these people, but are not about them

    @contextmanager
    def knowledge(self) -> Iterator[KnowledgeBase]:
        with tempfile.TemporaryDirectory() as folder, write(self.entries, folder) as kb:
            yield kb


def _counts(shares: list[float], style: str, scale: float, power: float) -> list[int]:
    if style == "none":
        return [0] * len(shares)
    if style == "order":
        ranks = sorted(shares, reverse=True)
        return [max(1, round(scale / (ranks.index(share) + 1) ** power)) for share in shares]
    return [max(1, round(scale * share / max(shares))) for share in shares]


class Namesakes:
    """Gives people namesakes of whom little is said."""

    def __init__(self, people: Sequence[Biography], in_the_news: Sequence[Biography]) -> None:
        topics = load_topics()
        self._values = {kind: topics.values(kind) for kind in ("nationality", "profession")}
        self._people = {person.title: person for person in people if person.description}
        self._everyone = list(self._people.values())
        self.in_the_news = {person.title: person for person in in_the_news}
        self._people |= self.in_the_news
        self._pronouns: Counter[str] = Counter()  # by given name, those of women less those of men
        for person in people:
            words = " ".join(person.sentences[:6]).lower().split()
            women, men = (sum(map(words.count, own)) for own in (("she", "her"), ("he", "his")))
            self._pronouns[person.title.split()[0]] += (women > men) - (men > women)
        by_calling = defaultdict(list)
        for person in self._everyone:
            by_calling[core(person.description).rpartition(" ")[2]].append(person)
        self._callings = [group for group in by_calling.values() if len(group) >= 40]

    def _is_woman(self, person: Biography) -> bool:
        return self._pronouns[person.title.split()[0]] > 0

    def _namesake(
        self, person: Biography, others: list[Biography], chance: random.Random
    ) -> Biography:
        """Of the same sex, as nearly all are."""
        for _ in range(30):
            pools = (others, self._everyone, chance.choice(self._callings))
            other = chance.choice(chance.choices(pools, (7, 1, 2))[0])
            if self._is_woman(other) == self._is_woman(person):
                break
        return other

    def _nationality(self, person: Biography) -> str:
        words = folded_words(core(person.description))
        return "".join(find_phrases(words, self._values["nationality"])[:1])

    def _naturalised(self, person: Biography, home: str) -> Biography:
        if not (own := self._nationality(person)):
            told = f"{home.title()} {person.description}"
            return person._replace(description=told, sentences=[told, *person.sentences[1:]])
        texts = (person.description, *person.sentences[:2])
        told, *opening = (re.sub(rf"(?i)\b{own}\b", home.title(), text) for text in texts)
        return person._replace(description=told, sentences=opening)

    def _entry(self, number: int, name: str, person: Biography, style: str) -> Entry:
        entry = Entry(f"p{number}", name)
        words = folded_words(core(person.description))
        found = {kind: find_phrases(words, values)[:1] for kind, values in self._values.items()}
        if style == "properties" and found["profession"]:
            entry.properties = found
        elif style in ("brief", "profession") and found["profession"]:
            told = found["nationality"] * (style == "brief") + found["profession"]
            entry.description = " ".join(told)
        elif style == "opening":
            entry.description = " ".join(person.sentences[:2]).replace(person.title, name)
        elif style != "nothing":
            entry.description = person.description[:150]
        return entry

    def exercise(self, texts: Sequence[Text], chance: random.Random, in_passing: bool) -> Exercise:
        entries: list[Entry] = []
        answers: list[Answers] = [{} for _ in texts]
        settled: dict[str, tuple[str, str]] = {}
        # Wrong entries are mostly like right ones, or a calling would be right for being usual.
        titles = dict.fromkeys(title for text in texts for title in text.meanings.values())
        meant = [self._people[title] for title in titles if title in self._people]
        for text, answer in zip(texts, answers, strict=True):
            for chain in text.chains:
                title = next(filter(None, map(text.meanings.get, chain.mentions)), "")
                if title in self._people:
                    if chain.name not in settled:
                        person = self._people[title]
                        bearer = self._add(entries, chain, person, meant, in_passing, chance)
                        settled[chain.name] = title, bearer
                    if settled[chain.name][0] == title:
                        answer.update(dict.fromkeys(chain.mentions, settled[chain.name][1]))
        return Exercise(entries, texts, answers, in_passing)

    def _add(
        self,
        entries: list[Entry],
        chain: Chain,
        person: Biography,
        others: list[Biography],
        in_passing: bool,
        chance: random.Random,
    ) -> str:
        name, home = chain.name, self._nationality(person)
        if not home and chance.random() < 0.7:
            suggested = (key.split(":") for key in chain.properties)
            home = next((value for kind, value in suggested if kind == "nationality"), "")
            person = self._naturalised(person, home) if home else person
        # Those who share a name, and those in one collection, often share a country too.
        compatriots = chance.choice((0.3, 1, 1) if in_passing else (0, 0, 0.3, 1))
        styles = ("brief", "properties", "profession", "description", "opening", "nothing")
        (style,) = chance.choices(styles, (8, 2, 2, 4, 6, 0.8))
        size = chance.choice((1, 1, 1, 1, 2, 2, 3, 5, 8, 12))
        shares = [exp(chance.gauss(0, 1.8)) for _ in range(size)]
        counted = chance.choice(("none", "none", "none", "counts", "order"))
        counts = _counts(shares, counted, 10 ** chance.uniform(1, 4), chance.uniform(1, 3))
        (right,) = chance.choices(range(size), None if counted == "none" else shares)
        # A stranger is likelier under a common name, and where the entry's fame is unknown.
        vocabulary = load_vectors().vocabulary
        is_common = all(vocabulary.rows.get(word, 10**6) < 20_000 for word in folded_words(name))
        absence = (0.4 if is_common else 0.28) * size**-0.15 * (0.3 if style == "nothing" else 1)
        # An encyclopedia holds most of those who are written about; a list of singers does not.
        if counted != "none" and style == "opening":
            absence *= 0.25
        if chance.random() < absence:
            right = -1
        typed, surname_only = chance.random() < 0.7, " " not in name
        length, is_alias = chance.randrange(80, 300), chance.random() < 0.08
        for number, count in enumerate(counts):
            other = self._namesake(person, others, chance)
            if home and chance.random() < compatriots:
                other = self._naturalised(other, home)
            bearer = person if number == right else other
            written = name
            if is_alias:
                written = chance.choice(self._everyone).title
            elif surname_only:
                written = f"{bearer.title.split()[0]} {name}"
            elif chance.random() < 0.08:
                written = name.replace(" ", f" {chance.choice('ABCDEFGHJLMRSW')}. ", 1)
            entry = self._entry(len(entries), written, bearer, style)
            entry.description = entry.description[:length]
            entry.type = "person" if typed else None
            entry.aliases = [Alias(name, count)] if count or is_alias else []
            entries.append(entry)
        return entries[right - size].id if right >= 0 else ABSENT


class Encyclopedia:
    """Gives a name the pages that editors link it to, pages related to those, and pages whose
    titles hold its words."""

    def __init__(self, data: Path, people: Sequence[Biography]) -> None:
        self.openings = read_openings(data)
        self._people = {person.title for person in people}
        self._targets: dict[str, Counter[str]] = defaultdict(Counter)
        self._fame: Counter[str] = Counter()
        self._links: dict[str, list[str]] = {}
        self._made_up: dict[str, str] = {}
        self._related: dict[str, list[str]] = defaultdict(list)
        for page in read_pages(data, "wiki-anchors-2008", "wiki-anchors-2017", "wiki-schools"):
            self._fame.update({anchor.target for anchor in page.anchors})
            if not page.is_for_ranker:
                self._links[page.title] = sorted({anchor.target for anchor in page.anchors})
                for start, end, target in page.anchors:
                    self._targets[name_key(page.text[start:end])][target] += 1
                for one, other in pairwise(anchor.target for anchor in page.anchors):
                    self._related[one].append(other)
                    self._related[other].append(one)
        # In the news, such a name is as likely to be someone else's.
        self.obscure = {person.title for person in people if self._fame[person.title] < 2}
        self.obscure -= {person.title for person in people if person.country}
        self._holding: dict[str, list[str]] = defaultdict(list)
        for title in sorted({*self.openings, *self._fame}, key=lambda t: (-self._fame[t], t)):
            words = folded_words(title)
            initials = "".join(word[0] for word in title.split() if word[0].isupper()).lower()
            for word in dict.fromkeys((*words, initials if len(initials) > 1 else "")):
                self._holding[word].append(title)

    def with_usual_meanings(self, text: Text) -> Text:
        """A name that editors nearly always link to one page is taken to mean it."""
        meanings = dict(text.meanings)
        for chain in text.chains:
            targets = self._targets.get(name_key(chain.name), Counter())
            for title, count in targets.most_common(1):
                if count >= max(3, 0.7 * targets.total()) and chain.type != "person":
                    meanings |= dict.fromkeys(chain.mentions, title)
        return text._replace(meanings=meanings)

    def _offshoot(self, name: str, title: str, chance: random.Random) -> str:
        """Makes up a page on one side of a subject, like "History of X", from a related one."""
        word = without_qualifier(title).split()[-1]
        made = chance.choice((f"{name} {word}", f"{name} {word.lower()}", f"{word} of {name}"))
        if made not in self.openings and (opening := self.openings.get(title)):
            self._made_up[made] = f"{made} {opening.partition(word)[2] or opening}"
        return made

    def _opening(self, title: str) -> str:
        return self.openings.get(title) or self._made_up.get(title, "")

    def _shares(
        self, key: str, meant: Counter[str], described: bool, counted: bool, chance: random.Random
    ) -> dict[str, float]:
        """How often a whole Wikipedia might use the name for each page.

        Drawn from the Dirichlet posterior given what is meant here, so that a share says about as
        much as a real prior does, and a page's title says little more once its share is known.
        """
        words = set(key.split())
        rarest = min((self._holding.get(word, []) for word in sorted(words)), key=len, default=[])
        expected = {}
        for title in dict.fromkeys((*meant, *self._targets.get(key, ()), *rarest[:300])):
            if not described or title in self.openings:
                plain = name_key(without_qualifier(title).partition(",")[0])
                fit = 0.05 if words <= set(plain.split()) else 0.01
                if plain == key:
                    fit = 3 if name_key(title) == key else 0.7
                expected[title] = self._targets[key][title] + fit * (1 + self._fame[title]) ** 0.3
        # Editors also link a name to a page that tells of its bearer: a player's to his club's.
        usual = max(expected, key=expected.__getitem__)
        related = self._related.get(usual, []) if counted else []
        for title in chance.sample(related, min(len(related), chance.choice((2, 4, 8)))):
            if chance.random() < 0.5 and without_qualifier(title).strip():
                title = self._offshoot(without_qualifier(usual), title, chance)
            if not described or self._opening(title):
                expected.setdefault(title, 0.03 * (1 + self._fame[title]) ** 0.3)
        likeliest = sorted(expected, key=lambda title: -expected[title] * chance.random())
        titles = dict.fromkeys(
            (
                *likeliest[: chance.choice((0, 1, 3, 5, 10, 10, 15) if counted else (0, 0, 1, 3))],
                *meant,
            )
        )
        # The more often editors have linked a name, the less one more use of it changes.
        certainty = chance.uniform(0.5, 3) + min(self._targets[key].total(), 40) ** 0.5
        scale = certainty / sum(expected[title] for title in titles)
        return {
            title: (chance.gammavariate(scale * expected[title] + (title in meant), 1) + 1e-3)
            * exp(chance.gauss(0, 0.5))
            for title in titles
        }

    def exercise(
        self, texts: Sequence[Text], chance: random.Random, unlisted: Container[str]
    ) -> Exercise:
        (told,) = chance.choices(("all", "some", "none"), (5, 3, 1))
        (counted,) = chance.choices(("counts", "order", "none"), (4, 4, 1.5))
        length, power = chance.choice((100, 140, 200, 300)), chance.uniform(1, 3)
        typed, absence = chance.random() < 0.3, 0.12 if counted == "none" else 0.03
        meant: dict[str, Counter[str]] = defaultdict(Counter)
        for text in texts:
            for (start, end), title in text.meanings.items():
                if title in self.openings or (told != "all" and title not in unlisted):
                    meant[name_key(text.tagged.text[start:end])][title] += 1
        entries: dict[str, Entry] = {}
        for key, titles in meant.items():
            shares = self._shares(key, titles, told == "all", counted != "none", chance)
            counts = _counts(list(shares.values()), counted, 10 ** chance.uniform(1, 4.5), power)
            for title, count in zip(shares, counts, strict=True):
                opening = self._opening(title)[:length] if told != "none" else ""
                entry = entries.setdefault(title, Entry(title, title, description=opening))
                entry.type = "person" if typed and title in self._people else None
                entry.aliases.append(Alias(key, count))
        gone = {title for title in entries if chance.random() < absence}
        answers = [
            {span: ABSENT if t in gone else t for span, t in text.meanings.items() if t in entries}
            for text in texts
        ]
        kept = {title: entry for title, entry in entries.items() if title not in gone}
        return Exercise(
            self._linked(kept) if chance.random() < 0.25 else [*kept.values()], texts, answers
        )

    def _linked(self, entries: dict[str, Entry]) -> list[Entry]:
        sources = []
        for number, (title, targets) in enumerate(self._links.items()):
            if links := [target for target in targets if target in entries]:
                if title in entries:
                    entries[title].links = links
                else:
                    sources.append(Entry(f"page {number}", f"page {number}", links=links))
        return [*entries.values(), *sources]
