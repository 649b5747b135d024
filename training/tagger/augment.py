"""Roughens clean paragraphs into the text that people really index."""

from collections.abc import Iterator
from itertools import accumulate

from namesakes.text.network import BEGIN, INSIDE, OUTSIDE, PADDING
from namesakes.text.tokens import Gap, Tokens, measure_lines
from training.tagger.labels import (
    ORGANIZATION,
    OTHER,
    PERSON,
    PLACE,
    TAG,
    UNKNOWN,
    Passage,
    Token,
    names_in,
)
from training.tagger.pages import Pages
from training.tagger.phrases import Phrases, copy

_MINOR = {TAG[tag] for tag in ("DET", "ADP", "CCONJ", "PART")}
_FULL_NAMES = ("{given} {surname}",) * 24 + (
    "{surname}, {given}",
    "{initials} {surname}",
    "{given} {SURNAME}",
)


class Augmenter:
    def __init__(self, phrases: Phrases) -> None:
        self._phrases, self._pages = phrases, Pages(phrases)
        self._random, self._chance = phrases.random, phrases.chance

    def documents(self, passages: list[Passage]) -> Iterator[Passage]:
        """Endless short documents, each followed by padding."""
        padding = [Token(word, Gap.NONE, boundary=UNKNOWN) for word in PADDING]
        while True:
            self._random.shuffle(passages)
            for at in range(0, len(passages), 2):
                yield self._document(passages[at : at + 2]) + padding

    def _document(self, passages: list[Passage]) -> Passage:
        document: Passage = []
        for passage in passages:
            while self._chance(0.3):
                document += self._pages.block()
            part = self._roughen(self._swap_names(copy(passage)))
            part[0].gap = Gap.PARAGRAPH if self._chance(0.4) else Gap.SHORT_LINE
            part[0].opens = True
            document += part
        if self._chance(0.08):
            document = self._snippet(document)
        document[0].gap = Gap.PARAGRAPH
        _measure(document)
        return document

    def _swap_names(self, passage: Passage) -> Passage:
        for first, last in reversed(list(names_in(passage))):
            old = passage[first]
            if old.type in (OTHER, UNKNOWN) or not self._chance(0.3):
                continue
            if old.type == PERSON and (last - first > 1 or self._chance(0.15)):
                new = self._phrases.person(self._random.choice(_FULL_NAMES))
                if self._phrases.lang == "nl":
                    new = self._affiliate(new)
            else:
                new = self._phrases.name(old.type, (last - first > 1) != self._chance(0.15))
                if self._phrases.lang == "nl" and self._chance(0.04):  # "het Belgische Gent"
                    new = self._phrases.nationality() + new
            new[0].gap, new[0].opens = old.gap, old.opens
            passage[first:last] = new
        return passage

    def _affiliate(self, person: Passage) -> Passage:
        """Dutch news has "Ana Ruiz van Philips", "Philips-topman Ana Ruiz" and "Ana Ruiz (CDA)"."""
        phrases, chance = self._phrases, self._chance
        employer = phrases.name(ORGANIZATION, chance(0.3))
        if chance(0.15):
            return [*person, Token("van", pos=TAG["ADP"]), *employer]
        if chance(0.1):
            owner = phrases.name(self._random.choice((ORGANIZATION, PLACE)), False)[0].word
            (compound, *_) = phrases.named(f"{owner}-{phrases.topic()[-1].word}", OTHER)
            compound.pos = TAG["NOUN"]
            return [compound, *person]
        if chance(0.08):
            return person + phrases.bracketed(employer)
        return person

    def _roughen(self, passage: Passage) -> Passage:
        chance = self._chance
        if chance(0.07):
            return self._headline(passage)
        if chance(0.04):
            for token in passage:
                token.word = token.word.lower()
                if token.boundary != OUTSIDE and token.type != PERSON:
                    token.boundary = UNKNOWN
        elif chance(0.05):
            everything = chance(0.3)
            for token in passage:
                if everything or token.type != UNKNOWN:
                    token.word = token.word.upper()
        elif chance(0.05):  # casual writers capitalise for emphasis
            for token in passage:
                if token.boundary == OUTSIDE and chance(0.12):
                    token.word = token.word.upper() if chance(0.4) else token.word.capitalize()
        if chance(0.06):
            for token in passage:
                if token.opens and token.word[0].isalpha():
                    token.gap = Gap.NONE
        elif chance(0.12):
            self._wrap(passage)
        if chance(0.04):
            passage = self._tweet(passage)
        return passage

    def _headline(self, passage: Passage) -> Passage:
        last = next((at for at, token in enumerate(passage) if at and token.opens), len(passage))
        line = [t for t in passage[: min(last, 16)] if t.word != "." or t.boundary == INSIDE]
        shouted, every_word = self._chance(0.2), self._chance(0.3)
        title_case = self._chance(0.75 if self._phrases.lang == "en" else 0.1)
        for token in line:
            if shouted:
                token.word = token.word.upper()
            elif title_case and token.gap and (every_word or token.pos not in _MINOR):
                token.word = token.word[0].upper() + token.word[1:]
        return line or passage

    def _wrap(self, passage: Passage) -> None:
        width, column = self._random.choice((20, 28, 36, 45, 60, 66, 72, 72, 78, 80, 100)), 0
        for token in passage:
            column += len(token.word) + 1
            inside_name = token.boundary == INSIDE and self._chance(0.1)
            if token.gap == Gap.SPACE and (column > width or inside_name):
                token.gap, column = Gap.SHORT_LINE, len(token.word)

    def _tweet(self, passage: Passage) -> Passage:
        plain, choice = self._phrases.plain, self._random.choice
        handle = f"@{self._phrases.noun()[-1].word}"
        opening = plain(choice((f"RT {handle}:", handle, "OMG", "Wow", "Lol", "😀", "BREAKING:")))
        ending = plain(choice((self._pages.address(), ":)", "😭", "LOL", "#" + handle[1:], "!!!")))
        passage[0].gap, passage[0].opens = Gap.SPACE, False
        return opening + passage + ending

    def _snippet(self, document: Passage) -> Passage:
        """Search engines drop the layout, and join excerpts with dots."""
        snippet: Passage = []
        skipping = False
        for token in document:
            if token.boundary != INSIDE and token.gap and self._chance(0.2 if skipping else 0.07):
                skipping = not skipping
                if skipping:
                    snippet += self._phrases.plain("...")
                token.opens = True
            elif token.gap > Gap.SPACE and token.opens and snippet and self._chance(0.6):
                snippet.append(Token(".", Gap.NONE, TAG["PUNCT"]))
            elif token.gap > Gap.SPACE:
                token.opens = False
            if not skipping:
                token.gap = min(token.gap, Gap.SPACE)
                snippet.append(token)
        if snippet[0].boundary == INSIDE:
            snippet[0].boundary = BEGIN
        return snippet


def _measure(document: Passage) -> None:
    words = [token.word for token in document]
    gaps = bytearray(token.gap for token in document)
    ends = list(accumulate(len(word) + (gap > 0) for word, gap in zip(words, gaps, strict=True)))
    starts = [end - len(word) for word, end in zip(words, ends, strict=True)]
    measure_lines(Tokens(words, starts, ends, gaps))
    for token, gap in zip(document, gaps, strict=True):
        token.gap = gap
