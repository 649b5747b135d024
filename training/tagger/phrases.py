"""Draws labelled names and other short phrases, to build or alter passages with."""

from collections import Counter
from math import isqrt
from random import Random

from msgspec.structs import replace

from namesakes.text.network import BEGIN, INSIDE, OUTSIDE
from namesakes.text.tokens import Gap, tokenize
from training.tagger.borrowing import TypeCounts
from training.tagger.labels import (
    ORGANIZATION,
    OTHER,
    PERSON,
    PLACE,
    PRODUCT,
    TAG,
    UNKNOWN,
    Passage,
    Token,
    names_in,
)

_PARTICLES = ("van", "de", "van der", "van den", "van de", "ter", "den", "Van", "De", "Van den")
_DESCRIBING = {TAG["NOUN"], TAG["ADJ"]}


def copy(passage: Passage) -> Passage:
    return list(map(replace, passage))


class Phrases:
    def __init__(self, lang: str, passages: list[Passage], people: list[str]) -> None:
        self.lang = lang
        self.random = Random(0)
        self._people = [name.split() for name in people]
        self._nouns: list[Passage] = []
        self._adjectives: list[Passage] = []
        distinct: dict[tuple[int, bool], dict[str, Passage]] = {}
        seen = Counter(token.word for passage in passages for token in passage)
        self._passages = passages
        for passage in passages:
            for first, last in names_in(passage):
                name = passage[first:last]
                adjective = name[0].type == OTHER and name[-1].pos == TAG["ADJ"]
                # Out of its context, nobody could tell such a name from a heading.
                ordinary = all(seen[token.word.lower()] > seen[token.word] / 2 for token in name)
                if adjective:
                    self._adjectives.append(name)
                elif not ordinary:
                    spelling = " ".join(token.word for token in name)
                    distinct.setdefault((name[0].type, len(name) > 1), {})[spelling] = name
            self._collect_nouns(passage)
        self._names = {key: list(names.values()) for key, names in distinct.items()}
        self._sort_nouns(seen)

    def borrow_names(self, borrowed: TypeCounts) -> None:
        """Adds the organisations and products that another language's texts name repeatedly."""
        for spelling, counts in borrowed.items():
            ((kind, count),) = counts.most_common(1)
            if kind in (ORGANIZATION, PRODUCT):
                name = self.named(spelling, kind)
                self._names.setdefault((kind, len(name) > 1), []).extend([name] * isqrt(count - 1))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def plain(self, text: str) -> Passage:
        words, _, _, gaps = tokenize(text, self.lang)
        tokens = [
            Token(word, gap, UNKNOWN if word[0].isalnum() else TAG["PUNCT"])
            for word, gap in zip(words, gaps, strict=True)
        ]
        tokens[0].gap = Gap.SPACE
        return tokens

    def named(self, text: str, kind: int) -> Passage:
        tokens = self.plain(text)
        for token in tokens:
            token.boundary, token.type = INSIDE, kind
            token.pos = TAG["PROPN"] if token.pos == UNKNOWN else token.pos
        tokens[0].boundary = BEGIN
        return tokens

    def bracketed(self, phrase: Passage) -> Passage:
        closing = self.plain(")")
        phrase[0].gap = closing[0].gap = Gap.NONE
        return self.plain("(") + phrase + closing

    def noun(self) -> Passage:
        return copy(self.random.choice(self._nouns))

    def nationality(self) -> Passage:
        return [
            replace(
                self.random.choice(self._adjectives)[-1], gap=Gap.SPACE, opens=False, boundary=BEGIN
            )
        ]

    def topic(self) -> Passage:
        """Common words that stand beside a name in a title, and are no part of it."""
        return copy(self.random.choice(self._topics))

    def named_after_someone(self) -> Passage:
        """Such as "Ana Ruiz School"."""
        head = self.random.choice(self._heads)
        name = [*self.person("{given} {surname}"), replace(head)]
        for token in name:
            token.type = head.type
        return name

    def fragment(self) -> Passage:
        """A few running words with no name among them."""
        while True:
            passage = self.random.choice(self._passages)
            first = self.random.randrange(len(passage))
            run = passage[first : first + self.random.randint(1, 6)]
            if all(token.boundary == OUTSIDE and token.word.isalpha() for token in run):
                return [Token(token.word, pos=token.pos) for token in run]

    def name(self, kind: int, several_words: bool) -> Passage:
        if kind == PERSON:
            return self.person("{given} {surname}" if several_words else "{surname}")
        name = copy(self.random.choice(self._names.get((kind, several_words)) or self._nouns))
        name[0].gap, name[0].opens = Gap.SPACE, False
        return name

    def person(self, form: str) -> Passage:
        """`form` is a format of `given`, `surname`, `SURNAME`, `initials` and `INITIALS`."""
        choice, chance = self.random.choice, self.chance
        given, *rest = choice(self._people)
        surname = " ".join(rest) if chance(0.3) and "given" in form else choice(self._people)[-1]
        if " " not in surname:
            if chance(0.15 if self.lang == "nl" else 0.015):
                surname = f"{choice(_PARTICLES)} {surname}"
            elif chance(0.006):
                surname = f"{choice(('al', 'Al', 'el'))}-{surname}"
            elif chance(0.02):
                surname += f"-{choice(self._people)[-1]}"
            elif "given" in form and chance(0.07):
                surname += f" {choice(self._people)[-1]}"
        if form == "{surname}" and chance(0.8):  # "Van Dam", but "Ana van Dam"
            surname = surname[0].upper() + surname[1:]
        letters = [given[0], *(choice(self._people)[0][0] for _ in range(choice((0, 0, 1))))]
        if chance(0.12):
            given += f" {choice(self._people)[0][0]}{choice(('.', '.', '.', ''))}"
        elif chance(0.06):
            given += " " + choice(("{}", "{}", "{}", '"{}"')).format(choice(self._people)[0])
        text = form.format(
            given=given,
            surname=surname,
            SURNAME=surname.upper(),
            initials=choice((". ", ".")).join(letters) + ".",
            INITIALS="".join(letters),
        )
        if "given" in form and chance(0.025):
            text += choice((" Jr.", ", Jr.", " Jr", " Sr.", " III", " II"))
        return self.named(text, PERSON)

    def _sort_nouns(self, seen: Counter[str]) -> None:
        """Tells the nouns that end names (School, Award) from those that follow them (Photos)."""
        endings = [
            name[-1] for kind in (ORGANIZATION, PLACE, OTHER) for name in self._names[kind, True]
        ]
        ending = Counter(token.word.lower() for token in endings)
        heads = {
            word
            for word, count in ending.items()
            if min(count, seen[word]) > 2 and count > seen[word] / 10
        }
        surnames = Counter(name[-1].lower() for name in self._people)
        self._heads = [
            token for token in endings if token.word.lower() in heads and token.word.istitle()
        ]
        spellings = Counter(
            tuple((token.word, token.pos) for token in noun[first:])
            for noun in self._nouns
            for first in sorted({0, len(noun) - 1})
            if noun[-1].word not in heads and surnames[noun[first].word] < 2
        )
        self._topics = [
            [Token(word, pos=pos) for word, pos in spelling]
            for spelling, count in spellings.items()
            if all(word.islower() and seen[word] > 2 for word, _ in spelling)
            # Compounds are countless, and a few nouns are very common: neither may swamp the rest.
            for _ in range(isqrt(count * 4 if len(spelling) == 1 else count - 1))
        ]

    def _collect_nouns(self, passage: Passage) -> None:
        run: Passage = []
        for token in passage:
            if token.pos in _DESCRIBING and token.boundary == OUTSIDE and token.word.isalpha():
                run.append(token)
                continue
            if run and run[-1].pos == TAG["NOUN"] and (len(run) > 1 or self.chance(0.3)):
                self._nouns.append([Token(part.word, pos=part.pos) for part in run[-3:]])
            run = []
