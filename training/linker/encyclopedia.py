"""Knowledge bases in the likeness of a whole Wikipedia's."""

import random
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from itertools import pairwise
from math import exp
from pathlib import Path

from namesakes.kb import Alias, Entry
from namesakes.kb.entry import without_qualifier
from namesakes.text.folding import folded_words, name_key
from training.biographies import Biography
from training.linker.bases import ABSENT, Exercise, alias_counts
from training.linker.corpus import read_openings, read_pages
from training.linker.texts import Text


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
            counts = alias_counts(
                list(shares.values()), counted, 10 ** chance.uniform(1, 4.5), power
            )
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
