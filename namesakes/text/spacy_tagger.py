"""Tags with an installed spaCy pipeline instead of the shipped network."""

from collections.abc import Iterator, Sequence
from typing import Any

from namesakes.errors import NotFound
from namesakes.records import EntityType
from namesakes.text.name_spans import trim
from namesakes.text.sentences import sentence_starts
from namesakes.text.tagged import Name, Tagged
from namesakes.text.tokens import Gap, Tokens, classify_gaps

_CHUNK = 20_000  # characters; spaCy's parser needs about 1 GB for 100,000
_AMOUNTS = frozenset({"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"})
_TYPES: dict[str, EntityType] = {
    "PER": "person",
    "PERSON": "person",
    "ORG": "organization",
    "GPE": "place",
    "LOC": "place",
    "FAC": "place",
    "PRODUCT": "product",
}


class SpacyTagger:
    def __init__(self, lang: str, model: str) -> None:
        try:
            import spacy
        except ImportError:
            raise NotFound(f"the model {model!r} needs spaCy: pip install spacy") from None
        try:
            self._nlp = spacy.load(model, exclude=["lemmatizer"])
        except (OSError, ValueError, AttributeError) as error:
            cause = str(error).strip().splitlines()[0]
            raise NotFound(f"cannot load the spaCy pipeline {model!r}: {cause}") from None
        if not {"parser", "senter", "sentencizer"}.intersection(self._nlp.pipe_names):
            self._nlp.add_pipe("sentencizer", first=True)
        self._lang = lang
        self.fingerprint = "spacy-{lang}_{name}-{version}".format_map(self._nlp.meta)

    def tag(self, texts: Sequence[str]) -> list[Tagged]:
        tagged = [Tagged(text, self._lang, [], [], [], [], [], []) for text in texts]
        chunks = (
            (chunk, (number, offset))
            for number, text in enumerate(texts)
            for offset, chunk in _chunks(text)
        )
        with self._nlp.memory_zone():  # or spaCy keeps every string that it has seen
            for doc, (number, offset) in self._nlp.pipe(chunks, as_tuples=True, batch_size=16):
                _append(tagged[number], doc, offset)
        return list(map(_tidy, tagged))


def _chunks(text: str) -> Iterator[tuple[int, str]]:
    """Cuts at the strongest break near the limit, so that no name is cut."""
    start = 0
    while start < len(text):
        end = start + _CHUNK
        if end < len(text):
            breaks = (
                text.rfind(mark, end - _CHUNK // 2, end) for mark in ("\n\n", ". ", "\n", " ")
            )
            end = next((at + 1 for at in breaks if at >= 0), end)
        yield start, text[start:end].encode(errors="replace").decode()  # no lone surrogates
        start = end


def _append(tagged: Tagged, doc: Any, offset: int) -> None:
    numbers = []  # ours for each of spaCy's tokens, which include white space
    for token in doc:
        numbers.append(len(tagged.words))
        if token.is_sent_start:
            tagged.sentences.append(len(tagged.words))
        if not token.is_space:
            start = offset + token.idx
            tagged.words.append(tagged.text[start : start + len(token)])
            tagged.starts.append(start)
            tagged.ends.append(start + len(token))
            tagged.pos.append(token.pos_ if token.pos_ not in ("", "SPACE") else "X")
    numbers.append(len(tagged.words))
    tagged.names += [
        Name(numbers[span.start], numbers[span.end], _TYPES.get(span.label_, "other"))
        for span in doc.ents
        if span.label_ not in _AMOUNTS
    ]


def _tidy(tagged: Tagged) -> Tagged:
    spaces = map(slice, [0, *tagged.ends], tagged.starts)
    gaps = classify_gaps(map(tagged.text.__getitem__, spaces))
    tokens = Tokens(tagged.words, tagged.starts, tagged.ends, gaps)
    names = []
    for name in tagged.names:
        paragraph = gaps.find(Gap.PARAGRAPH, name.first + 1, name.last)
        if span := trim(tokens, name.first, paragraph if paragraph > 0 else name.last):
            names.append(Name(*span, name.type))
    paragraphs = [at for at, gap in enumerate(gaps) if gap == Gap.PARAGRAPH]
    tagged.names = names
    tagged.sentences = sentence_starts(sorted(tagged.sentences + paragraphs), names, len(gaps))
    return tagged
