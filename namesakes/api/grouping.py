"""Groups another engine's results by whom they are about. It needs no index."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from namesakes.errors import BadRequest
from namesakes.records import ENTITY_TYPES, Chain, Document, EntityType, Mention, Record, Span
from namesakes.search.request import encodable
from namesakes.text.folding import folded_words, name_key
from namesakes.text.names import MAX_NAME_LENGTH, lookup_keys
from namesakes.text.person_names import match_names, parse_person
lazy from namesakes.indexer.annotation.annotator import annotate
lazy from namesakes.indexer.resolution.resolver import Resolution

MOST_RESULTS = 500
LONGEST_FIELD = 10_000  # characters
_HIGHLIGHT = re.compile(r"</?(?:b|em|i|mark|span|strong)\b[^<>]{0,100}>", re.IGNORECASE)
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f]|['’](?![sS]\b)(?=\w))+")


class Listing(Struct):
    """One result of a search engine. Other fields are ignored."""

    title: str | None = None
    url: str | None = None
    snippet: str | None = None


class Listed(Struct):
    position: int  # in the list that was given, from 0
    title: str
    url: str | None
    snippet: str


class Group(Struct):
    id: str  # means nothing outside this answer
    name: str
    type: EntityType
    label: str
    terms: list[str]
    results: list[Listed]


class Grouping(Struct):
    name: str
    groups: list[Group]  # most results first
    ungrouped: list[Listed]  # those that do not show the name


def group(name: str, results: Sequence[Listing | Mapping[str, Any]]) -> Grouping:
    """Each result comes back once, and results keep their order within a group."""
    name = encodable(name).strip().strip('"“”')
    if not name_key(name) or len(name) > MAX_NAME_LENGTH:
        raise BadRequest(f"name must hold a word, and at most {MAX_NAME_LENGTH} characters")
    listed = _checked(results)
    records = _annotated(name, [_document(one) for one in listed])
    resolution = Resolution(None)
    resolution.place(records)
    entities = {entity.id: entity for entity in resolution.change().entities}
    members: dict[str, list[Listed]] = defaultdict(list)
    for result, record in zip(listed, records, strict=True):
        chain = _bearer(name, record)
        members[chain.entity if chain else ""].append(result)
    ungrouped = members.pop("", [])
    groups = [
        Group(id, entity.name, entity.type, entity.label, entity.terms, some)
        for id, some in sorted(members.items(), key=lambda item: -len(item[1]))
        for entity in [entities[id]]
    ]
    return Grouping(name, groups, ungrouped)


def _checked(results: Sequence[Listing | Mapping[str, Any]]) -> list[Listed]:
    if len(results) > MOST_RESULTS:
        raise BadRequest(f"results: at most {MOST_RESULTS} can be grouped at once")
    try:
        listings = msgspec.convert(results, list[Listing])
    except msgspec.ValidationError as error:
        raise BadRequest(f"results: {error}") from None
    listed = []
    for position, one in enumerate(listings):
        title, url, snippet = (encodable(text or "") for text in (one.title, one.url, one.snippet))
        if max(map(len, (title, url, snippet))) > LONGEST_FIELD:
            raise BadRequest(f"results[{position}]: a field is over {LONGEST_FIELD:,} characters")
        listed.append(Listed(position, title, url or None, snippet))
    return listed


def _document(result: Listed) -> Document:
    title, text = (html.unescape(_HIGHLIGHT.sub("", t)) for t in (result.title, result.snippet))
    return Document(f"{result.position:03}", text, title, result.url)


def _annotated(name: str, documents: list[Document]) -> list[Record]:
    """Where the tagger missed or mistook the name, it is marked for a second reading."""
    records = annotate(documents)
    bearers = [_bearer(name, record) for record in records]
    types = Counter(chain.type for chain in bearers if chain)
    kind = max(ENTITY_TYPES, key=lambda one: (types[one], one == "person"))
    marked = [
        _marked(record, spans, kind)
        for record, chain in zip(records, bearers, strict=True)
        if not (chain and _is_recognised(name, chain, kind))
        and (spans := list(_places(name, record.document.content)))
    ]
    for record in annotate(marked):
        records[int(record.id)] = record
    return records


def _is_recognised(name: str, chain: Chain, kind: EntityType) -> bool:
    """A person's name is a person's everywhere, but "Jaguar" may be a firm here and a car there."""
    if kind != "person":
        return True
    return chain.type == "person" and bool(parse_person(chain.name).given) >= (" " in name)


def _bearer(name: str, record: Record) -> Chain | None:
    key, person = name_key(name), parse_person(name)

    def fit(chain: Chain) -> int:
        agreement = chain.type == "person" and match_names(person, parse_person(chain.name))
        return agreement + 2 * (key in lookup_keys(chain.name, chain.type))

    fitting = (chain for chain in record.chains if fit(chain))
    return max(fitting, key=lambda chain: (fit(chain), len(chain.mentions)), default=None)


def _places(name: str, text: str) -> Iterator[Span]:
    """Where it stands as "Ana Ruiz", "Ana M. Ruiz" or "Ruiz, Ana"."""
    wanted = folded_words(name)
    found = list(_WORD.finditer(text))
    words = [name_key(word[0]) for word in found]
    size, free = len(wanted), 0
    for at in range(len(words)):
        run = words[at : at + size + 1]
        turned = run[:size] == wanted[-1:] + wanted[:-1] and text.startswith(",", found[at].end())
        if run[:size] == wanted or turned:
            last = at + size - 1
        elif size > 1 and run[:1] + run[2:] == wanted and len(run[1]) == 1:
            last = at + size
        else:
            continue
        if at >= free and "\n\n" not in text[found[at].start() : found[last].end()]:
            free = last + 1
            yield found[at].start(), found[last].end()


def _marked(record: Record, spans: list[Span], kind: EntityType) -> Document:
    types: dict[Span, EntityType | None] = {
        (start, end): None
        for chain in record.chains
        for start, end in chain.mentions
        if not any(start < last and first < end for first, last in spans)
    }
    types |= dict.fromkeys(spans, kind)
    mentions = [
        Mention(start, end, field, type)
        for span, type in types.items()
        for field, start, end in [record.document.locate(span)]
    ]
    return replace(record.document, mentions=mentions, lang=record.lang)
