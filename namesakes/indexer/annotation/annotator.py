"""Annotates a batch of documents: a pure function of the documents and the settings."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from namesakes.indexer.annotation import occurrences
from namesakes.indexer.annotation.chains import Draft, build_chains
from namesakes.indexer.annotation.descriptions import describe
from namesakes.indexer.annotation.evidence import Evidence, site_of
from namesakes.indexer.annotation.references import follow_references, r_context
from namesakes.indexer.reviews import annotate_reviews
from namesakes.indexer.settings import KbVersion, Settings
from namesakes.records import Chain, Document, Record
from namesakes.text.language import detect_language
from namesakes.text.names import display_name
from namesakes.text.products import branch
from namesakes.text.tagged import Tagged
from namesakes.text.tagging import load_tagger
from namesakes.text.topics import load_topics
lazy from namesakes.indexer.linking import Linker
lazy from namesakes.kb import KnowledgeBase

_MAX_CONTEXT = 30  # sentences kept for previews


def digest_of(document: Document) -> str:
    content = msgspec.json.encode(replace(document, source="", captured=None), order="sorted")
    return hashlib.blake2b(content, digest_size=12).hexdigest()


@lru_cache(maxsize=1)
def _load_linker(settings: Settings, kb: KbVersion) -> Linker:
    topics = load_topics(Path(settings.topics) if settings.topics else None)
    weights = Path(settings.linker_weights) if settings.linker_weights else None
    return Linker(KnowledgeBase.open(Path(kb.folder)), settings.linker, topics, weights)


def annotate_batch(
    settings: Settings, kb: KbVersion | None, models: str, documents: Sequence[Document]
) -> list[Record]:
    return annotate(documents, settings, _load_linker(settings, kb) if kb else None, models)


def annotate(
    documents: Sequence[Document],
    settings: Settings | None = None,
    linker: Linker | None = None,
    models: str = "",
) -> list[Record]:
    settings = settings or Settings()
    texts = tag_documents(documents, settings.model)
    evidence = Evidence()
    records = []
    found = find_chains(documents, texts, linker, settings.topics)
    if linker:
        linker.link((each.tagged, each.chains) for each in found)
    for document, (tagged, chains, drafts, contexts) in zip(documents, found, strict=True):
        record = Record(document, digest_of(document), tagged.lang, chains, models=models)
        evidence.add(record, tagged, drafts, contexts)
        _add_product(record)
        record.facets = _facets(record, settings.facets)
        records.append(record)
    evidence.fill()
    reviews = [number for number, document in enumerate(documents) if document.is_review]
    if reviews:
        judged = annotate_reviews([documents[i] for i in reviews], [texts[i] for i in reviews])
        for number, review in zip(reviews, judged, strict=True):
            records[number].review = review
    return records


def tag_documents(documents: Sequence[Document], model: str | None = None) -> list[Tagged]:
    contents = [document.content for document in documents]
    by_language = defaultdict(list)
    for number, document in enumerate(documents):
        by_language[document.lang or detect_language(contents[number])].append(number)
    tagged: dict[int, Tagged] = {}
    for lang, numbers in by_language.items():
        results = load_tagger(lang, model).tag([contents[number] for number in numbers])
        tagged.update(zip(numbers, results, strict=True))
    return [tagged[number] for number in range(len(documents))]


def draft_chains(document: Document, tagged: Tagged, linker: Linker | None = None) -> list[Draft]:
    if document.mentions is not None:
        found = occurrences.given(document, tagged, document.mentions)
    else:
        found = occurrences.detected(tagged, linker.spot(tagged) if linker else tagged.names)
    drafts = build_chains(tagged, found)
    describe(tagged, drafts)
    follow_references(tagged, drafts)
    return drafts


class Chained(NamedTuple):
    """A text's chains; for each, its draft and the sentence indexes of its r-context."""

    tagged: Tagged
    chains: list[Chain]
    drafts: list[Draft]
    contexts: list[list[int]]


def find_chains(
    documents: Sequence[Document],
    texts: Sequence[Tagged],
    linker: Linker | None = None,
    topics: str | None = None,
) -> list[Chained]:
    """With their topics and properties, but not yet linked."""
    found = []
    for document, tagged in zip(documents, texts, strict=True):
        drafts = draft_chains(document, tagged, linker)
        contexts = [r_context(draft) if tagged.words else [] for draft in drafts]
        found.append(Chained(tagged, _finish_chains(tagged, drafts, contexts), drafts, contexts))
    if known := [each for each in found if each.chains and (topics or each.tagged.lang == "en")]:
        vectors = load_topics(Path(topics) if topics else None).describe(
            [(each.tagged, each.contexts) for each in known],
            people=[bool(draft.person) for each in known for draft in each.drafts],
        )
        for chain, vector in zip((c for each in known for c in each.chains), vectors, strict=True):
            chain.topics, chain.properties = vector
    return found


def _finish_chains(tagged: Tagged, drafts: list[Draft], contexts: list[list[int]]) -> list[Chain]:
    starts, ends, bounds = tagged.starts, tagged.ends, tagged.sentences
    return [
        Chain(
            draft.name,
            draft.type,
            [(each.start, each.end) for each in draft.occurrences],
            [(starts[bounds[i]], ends[bounds[i + 1] - 1]) for i in context[:_MAX_CONTEXT]],
            draft.description,
            gender=draft.person.gender if draft.person else "",
            born=draft.born,
            type_confidence=round(draft.confidence, 2),
        )
        for draft, context in zip(drafts, contexts, strict=True)
    ]


def _add_product(record: Record) -> None:
    if (product := record.document.product) and product.strip():
        name, which = display_name(product, "product"), branch(product, record.document.meta)
        record.chains.append(Chain(name, "product", description=which, reviewed=True))


def _facets(record: Record, fields: Sequence[str]) -> dict[str, list[str]]:
    document = record.document
    stars = None if document.rating is None else max(1, int(document.rating + 0.5))
    values = {name: document.meta.get(name) for name in fields}
    values |= {"lang": record.lang, "site": site_of(document.url)}
    values |= {"product": document.product, "stars": stars}
    return {
        name: [str(item) for item in (value if isinstance(value, list) else [value])]
        for name, value in values.items()
        if value not in (None, "", [])
    }
