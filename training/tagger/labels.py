"""Reconciles the teachers' answers into one label for each of our tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from msgspec import Struct

from namesakes.records import ENTITY_TYPES
from namesakes.text.name_spans import trim
from namesakes.text.network import BEGIN, INSIDE, OUTSIDE, POS_TAGS
from namesakes.text.tokens import Gap, Tokens, tokenize
from training.tagger.teachers import LabelledSpan, Paragraph

UNKNOWN = -100  # PyTorch's losses skip this label
PERSON, ORGANIZATION, PLACE, PRODUCT, OTHER = range(len(ENTITY_TYPES))
TAG = {tag: number for number, tag in enumerate(POS_TAGS)}
_TYPES = {
    **dict.fromkeys(("PER", "PERSON"), PERSON),
    **dict.fromkeys(("LOC", "GPE", "FAC"), PLACE),
    **dict.fromkeys(("MISC", "NORP", "EVENT", "WORK_OF_ART", "LAW", "LANGUAGE"), OTHER),
    "ORG": ORGANIZATION,
    "PRODUCT": PRODUCT,
}
_ABOUT_PRODUCTS = ("reviews-cameras", "reviews-electronics", "reviews-apps")
_TITLES = frozenset({"mr", "mrs", "ms", "miss", "dr", "prof", "sir", "dame", "rev", "pope", "dhr"})
_SUFFIXES = frozenset({"Jr.", "Jr", "Sr.", "Sr", "Jnr", "Snr", "jr.", "II", "III", "IV"})
_PARTICLES = frozenset({"van", "de", "der", "den", "ten", "ter", "von", "da", "di", "del", "la"})

TypedSpan = tuple[int, int, int]


class Token(Struct, gc=False):
    word: str
    gap: int = Gap.SPACE
    pos: int = UNKNOWN
    boundary: int = OUTSIDE
    type: int = UNKNOWN
    opens: bool = False  # a sentence


Passage = list[Token]


def reconcile(paragraph: Paragraph, lang: str, source: str) -> Passage:
    is_review = source.startswith(("reviews", "opinions"))
    tokens = tokenize(paragraph.text, lang)
    pos_starts = [start for start, _, _ in paragraph.pos]
    passage = [
        Token(word, gap, TAG.get(paragraph.pos[bisect_right(pos_starts, start) - 1][2], UNKNOWN))
        for word, start, _, gap in zip(*tokens, strict=True)
    ]
    _open_sentences(passage, {bisect_left(tokens.starts, at) for at in paragraph.sentences})
    by_spacy = list(_snapped(tokens, paragraph.spacy_names))
    if lang == "nl":
        names = list(_dutch_names(passage, by_spacy, is_review))
    else:
        by_bert = list(_snapped(tokens, paragraph.bert_names))
        if is_review:
            by_bert = [span for span in by_bert if _is_name_in_review(passage, span, by_spacy)]
        else:
            _leave_open(passage, by_spacy)
        names = list(_english_names(by_bert, by_spacy))
    for first, last, kind in names:
        _mark(passage, first, last, kind)
    if source in _ABOUT_PRODUCTS:
        _mark_products(passage)
    return passage


def names_in(passage: Passage) -> Iterator[tuple[int, int]]:
    for first, token in enumerate(passage):
        if token.boundary == BEGIN:
            last = first + 1
            while last < len(passage) and passage[last].boundary == INSIDE:
                last += 1
            yield first, last


def _open_sentences(passage: Passage, by_teacher: set[int]) -> None:
    for at, token in enumerate(passage):
        before = passage[at - 1].word if at else "."
        earlier = passage[at - 2].word if at > 1 else ""
        stop = before[-1] in ".!?…" or before in (":)", ":(", ":-)", ";)", ":D")
        closed = before in "\"”’')" and earlier.endswith((".", "!", "?")) and token.gap > 0
        plain = before[0] in ".!?" and ".." not in before and earlier.isalpha() and len(earlier) > 3
        may_open = token.word[0].isalnum() or (token.gap > 0 and token.word in "\"“‘'([")
        certain = plain and earlier.islower() and (token.gap > 0 or token.word.istitle())
        token.opens = at == 0 or (may_open and (certain or ((stop or closed) and at in by_teacher)))


def _snapped(tokens: Tokens, spans: list[LabelledSpan]) -> Iterator[TypedSpan]:
    words = tokens.words
    for start, end, label in spans:
        first, last = bisect_right(tokens.ends, start), bisect_left(tokens.starts, end)
        if label not in _TYPES:
            continue
        while first < last - 1 and words[first].lower().rstrip(".") in _TITLES:
            first += 1
        # "al-Maliki", "COVID-19"
        if first > 1 and words[first - 1] == "-" and words[first - 2].lower() in ("al", "el"):
            first -= 2
        hyphenated = words[last : last + 1] == ["-"] and tokens.gaps[last : last + 2] == bytes(2)
        if hyphenated and words[last + 1].isdigit():
            last += 2
        # "anti-American", "London-based"
        while last - first > 2 and words[last - 2] == "-" and words[last - 1].islower():
            last -= 2
        if last - first > 2 and words[first + 1] == "-" and words[first] in ("anti", "pro", "non"):
            first += 2
        span = trim(tokens, first, last)
        if span and any(map(str.isupper, "".join(words[slice(*span)]))):
            yield *span, _TYPES[label]


def _leave_open(passage: Passage, by_spacy: list[TypedSpan]) -> None:
    """A likely name that only spaCy sees is taught neither way."""
    for first, last, kind in by_spacy:
        if kind in (PERSON, PLACE) or last - first > 1:
            for token in passage[first:last]:
                token.boundary = UNKNOWN if token.word.istitle() else OUTSIDE


def _is_name_in_review(passage: Passage, span: TypedSpan, by_spacy: list[TypedSpan]) -> bool:
    """BERT takes "Nice TV" and "HDMI" for names."""
    first, last, kind = span
    name = passage[first:last]
    if kind == OTHER and all(token.word.isupper() and token.word.isalpha() for token in name):
        return False
    seconded = any(start < last and end > first for start, end, _ in by_spacy)
    return seconded or all(token.pos == TAG["PROPN"] for token in name)


def _english_names(by_bert: list[TypedSpan], by_spacy: list[TypedSpan]) -> Iterator[TypedSpan]:
    """BERT leads. spaCy knows products and works, and mends the names that BERT splits."""
    second = {(first, last): kind for first, last, kind in by_spacy}
    for first, last, kind in by_bert:
        opinion = second.get((first, last))
        yield first, last, opinion if kind == OTHER and opinion in (PRODUCT, PLACE) else kind
    for first, last, kind in by_spacy:
        parts = [part for part in by_bert if part[0] < last and part[1] > first]
        if len(parts) > 1 and (parts[0][0], parts[-1][1]) == (first, last):
            if kind != PLACE and all(part[2] == kind for part in parts):
                yield first, last, kind
        elif not parts and kind == PERSON and last - first > 1:
            yield first, last, kind


def _dutch_names(
    passage: Passage, by_spacy: list[TypedSpan], is_review: bool
) -> Iterator[TypedSpan]:
    """Dutch capitalises little but names, so a run of capitals that spaCy missed is one too."""
    whole = [
        (first, last, kind)
        for first, last, kind in by_spacy
        if not passage[last - 1].word.islower()
        and (not passage[first].word.islower() or passage[first].word in _PARTICLES)
        and not (passage[first].opens and passage[first].pos not in (TAG["PROPN"], TAG["ADJ"]))
    ]
    kinds = {at: kind for first, last, kind in whole for at in range(first, last)}
    joined = {at for first, last, _ in whole for at in range(first + 1, last)}
    shouting = sum(token.word.isupper() for token in passage) > len(passage) / 3
    for at, token in enumerate(passage):
        starts = token.opens or passage[at - 1].word in ":\"'‘“(-.!?..."
        capital = not token.word.islower() and token.word[0].isalpha() and not shouting
        acronym = not is_review and len(token.word) < 6 and token.pos != TAG["NUM"]
        loud = token.word.isupper() and token.pos != TAG["PROPN"] and not acronym
        title = token.word.lower().rstrip(".") in _TITLES
        if capital and not loud and not title and (not starts or token.pos == TAG["PROPN"]):
            kinds.setdefault(at, UNKNOWN)
    first = 0
    for at in sorted(kinds):
        pair = {kinds[at], kinds.get(at - 1)}
        adjective = passage[at - 1].pos == TAG["ADJ"] and kinds.get(at - 1) == OTHER
        same = at - 1 in kinds and not adjective and (len(pair) == 1 or UNKNOWN in pair)
        if at not in joined and not same:
            first = at
        yield first, at + 1, max(kinds[part] for part in range(first, at + 1))


def _mark(passage: Passage, first: int, last: int, kind: int) -> None:
    following = [token.word for token in passage[last : last + 2]]
    if kind == PERSON and following and following[0] in _SUFFIXES:
        last += 1
    elif kind == PERSON and following in ([",", "Jr."], [",", "Sr."]):
        last += 2
    for token in passage[first:last]:
        token.boundary, token.type = INSIDE, kind
    for token in passage[first + 1 : last]:
        token.opens = False
    passage[first].boundary = BEGIN


def _mark_products(passage: Passage) -> None:
    """The teachers learned from news. In a review, "Canon" "SD500" is one product."""
    for first, last in list(names_in(passage)):
        name = passage[first:last]
        numbered = any(char.isdigit() for token in name for char in token.word)
        if not numbered and (name[0].type != OTHER or name[-1].pos == TAG["ADJ"]):
            continue
        while first and passage[first - 1].type in (ORGANIZATION, PRODUCT):
            first -= 1
        _mark(passage, first, last, PRODUCT)
