"""Knowledge bases of people who share their names."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import exp

from namesakes.indexer.linking.vectors import load_vectors
from namesakes.kb import Alias, Entry
from namesakes.records import Chain
from namesakes.text.folding import folded_words
from namesakes.text.profiles import find_phrases
from namesakes.text.topics import load_topics
from training.biographies import Biography, core
from training.linker.bases import ABSENT, Answers, Exercise, alias_counts
from training.linker.texts import Text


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
        counts = alias_counts(shares, counted, 10 ** chance.uniform(1, 4), chance.uniform(1, 3))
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
