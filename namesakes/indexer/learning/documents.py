"""Learns a topic-property model from users' own documents."""

import random
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import batched
from pathlib import Path

from msgspec.structs import replace

from namesakes.errors import BadRequest, NamesakesError
from namesakes.indexer.annotation.annotator import tag_documents
from namesakes.indexer.learning.topics import Example, choose_vocabulary, fit_topics, write_model
from namesakes.indexer.readers import Raw, ReadOptions, parse, read
from namesakes.records import Document, Problem
from namesakes.text.folding import folded_words, name_key
from namesakes.text.profiles import property_key
from namesakes.text.tagged import Tagged
from namesakes.text.topics import MANIFEST, Manifest, load_topics

MOST_DOCUMENTS = 100_000
FEWEST_DOCUMENTS = 10
_CHARACTERS = 3000  # read from the start of each
_BATCH = 200
_PASSAGE = 25  # words


def sample_documents(
    sources: Sequence[str | Path], options: ReadOptions, report: Callable[[Problem], None]
) -> list[Document]:
    """All of them, or an even sample of `MOST_DOCUMENTS`."""
    chance, seen = random.Random(0), 0
    kept: list[Document] = []
    for item in (item for source in sources for item in read(source, options)):
        for each in parse(item, options) if isinstance(item, Raw) else [item]:
            if isinstance(each, Problem):
                report(each)
            elif isinstance(each, Document):
                seen += 1
                place = len(kept) if seen <= MOST_DOCUMENTS else chance.randrange(seen)
                if place < MOST_DOCUMENTS:
                    kept[place : place + 1] = [replace(each, text=each.text[:_CHARACTERS])]
    return kept


def properties_of(document: Document, kinds: Sequence[str]) -> set[str]:
    """From the fields named in `kinds`; with none named, all under a `properties` field."""
    nested = document.meta.get("properties")
    fields = nested if isinstance(nested, dict) else {}
    if kinds:
        wanted = set(map(name_key, kinds))
        fields = {k: v for k, v in (document.meta | fields).items() if name_key(k) in wanted}
    return {
        property_key(kind, str(value))
        for kind, given in fields.items()
        for value in (given if isinstance(given, list) else str(given).split("|"))
        if given is not None and name_key(kind) and name_key(str(value))
    }


def _words(tagged: Tagged) -> list[str]:
    """Without people's names, which would make namesakes look alike."""
    tokens = list(tagged.words)
    for name in tagged.names:
        if name.type == "person":
            tokens[name.first : name.last] = [""] * (name.last - name.first)
    return list(map(sys.intern, folded_words(" ".join(tokens))))


def _examples(texts: list[list[str]], properties: list[set[str]]) -> Iterator[Example]:
    """Each text, and a passage of it, since a name's context is often no more."""
    chance = random.Random(0)
    for words, keys in zip(texts, properties, strict=True):
        if keys:
            yield Example(words, keys)
            start = chance.randrange(max(len(words) - _PASSAGE, 1))
            yield Example(words[start : start + _PASSAGE], keys)


def train(
    documents: Sequence[Document], out: Path, kinds: Sequence[str] = (), topics: int | None = None
) -> Manifest:
    """By default, a topic for every ten documents, up to 100."""
    if len(documents) < max(FEWEST_DOCUMENTS, topics or 0):
        needed = max(FEWEST_DOCUMENTS, topics or 0)
        raise BadRequest(f"training needs at least {needed} documents, not {len(documents)}")
    properties = [properties_of(document, kinds) for document in documents]
    held = {key.partition(":")[0] for keys in properties for key in keys}
    if missing := [kind for kind in kinds if name_key(kind) not in held]:
        fields = sorted({field for document in documents for field in document.meta})
        listed = ", ".join(fields[:30]) or "none"
        raise BadRequest(f"no document has a value for {missing[0]!r}; their fields: {listed}")
    if (out / MANIFEST).exists():
        load_topics(out)  # raises rather than let some other program's model be overwritten
    texts = [
        _words(tagged)
        for batch in batched(documents, _BATCH, strict=False)
        for tagged in tag_documents(batch)
    ]
    vocabulary = choose_vocabulary(texts)
    counts = fit_topics(vocabulary, texts, topics or min(100, max(2, len(texts) // 10)))
    try:
        return write_model(out, vocabulary, counts, list(_examples(texts, properties)))
    except OSError as error:
        raise NamesakesError(f"cannot write the model to {out}: {error.strerror}") from error
