"""Tags with an installed spaCy pipeline instead of the shipped network."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from namesakes.errors import NotFound
from namesakes.records import EntityType
from namesakes.text.name_spans import trim
from namesakes.text.sentences import sentence_starts
from namesakes.text.tagged import Name, Tagged
from namesakes.text.tokens import Gap, Tokens, classify_gaps

_CHUNK = 20_000  # characters; spaCy's parser needs about 1 GB for 100,000
# The labels of spaCy's pipelines differ from language to language.
_AMOUNTS = frozenset(
    "DATE TIME PERCENT MONEY QUANTITY ORDINAL CARDINAL DATETIME PERIOD NUMERIC_VALUE "
    "TME MSR DT TI QT".split()
)
_LABELS: dict[EntityType, str] = {
    "person": "PER PERSON PERSNAME PRS PS",
    "organization": "ORG ORGANIZATION ORGNAME OG GPE_ORG",
    "place": "GPE LOC LOCATION PLACE FAC FACILITY PLACENAME GEOGNAME LC GPE_LOC",
    "product": "PRODUCT PROD",
}
_TYPES = {label: kind for kind, labels in _LABELS.items() for label in labels.split()}


def type_of(label: str) -> EntityType | None:
    """None for a date or an amount."""
    return None if label.upper() in _AMOUNTS else _TYPES.get(label.upper(), "other")


@cache
def load_pipeline(model: str) -> Any:
    """`model` names an installed package or a folder."""
    try:
        import spacy
    except ImportError:
        raise NotFound(f"the model {model!r} needs spaCy: pip install spacy") from None
    try:
        nlp = spacy.load(model, exclude=["lemmatizer"])
    except (OSError, ValueError, AttributeError, ImportError, TypeError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise NotFound(f"cannot load the spaCy pipeline {model!r}: {cause}") from None
    if not {"parser", "senter", "sentencizer"}.intersection(nlp.pipe_names):
        nlp.add_pipe("sentencizer", first=True)
    return nlp


class SpacyTagger:
    def __init__(self, lang: str, nlp: Any) -> None:
        self._lang = lang
        self._nlp = nlp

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
        Name(numbers[span.start], numbers[span.end], kind)
        for span in doc.ents
        if (kind := type_of(span.label_))
    ]


def _tidy(tagged: Tagged) -> Tagged:
    spaces = map(slice, [0, *tagged.ends], tagged.starts, strict=False)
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
