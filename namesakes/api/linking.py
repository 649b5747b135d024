"""Linking outside an index: trying it on a text, and tuning it on labelled documents."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from namesakes.indexer.annotation.annotator import annotate, find_chains, tag_documents
from namesakes.indexer.linking import Linker
from namesakes.indexer.linking.kea import KeaWeights
from namesakes.indexer.linking.tuning import Labelled, tune
from namesakes.indexer.settings import Settings
from namesakes.kb import KnowledgeBase
from namesakes.kb.building import build
from namesakes.records import Chain, Document, Mention, Problem, Span
from namesakes.text.tables import read_rows
from namesakes.text.topics import load_topics

Report = Callable[[Problem], None]


class _Label(Mention):
    entity: str | int | None = None


class _Example(Struct):
    text: str
    mentions: list[_Label]
    title: str | None = None
    lang: str | None = None


@contextmanager
def opened_kb(source: Path, report: Report) -> Iterator[KnowledgeBase]:
    """A built folder as it is; a file of entries is built for the time being."""
    with ExitStack() as stack:
        folder = source
        if not source.is_dir():
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()), "kb")
            for problem in build([source], folder).problems:
                report(problem)
        yield stack.enter_context(KnowledgeBase.open(folder))


def annotate_text(
    text: str, kb: KnowledgeBase | None, settings: Settings | None = None, lang: str | None = None
) -> list[Chain]:
    """A text's chains, each with its `link` or None."""
    settings = settings or Settings()
    topics = load_topics(Path(settings.topics) if settings.topics else None)
    weights = Path(settings.linker_weights) if settings.linker_weights else None
    linker = Linker(kb, settings.linker, topics, weights) if kb else None
    return annotate([Document("", text, lang=lang)], settings, linker)[0].chains


def tune_kea(source: str | Path, kb: KnowledgeBase, report: Report) -> tuple[KeaWeights, float]:
    """Each of the documents' `mentions` has an `entity`: an entry's ID, or null for a stranger."""

    def texts() -> Iterator[Labelled]:
        for row in read_rows(source):
            if isinstance(row, Problem):
                report(row)
                continue
            try:
                yield _labelled(row[1], kb)
            except (msgspec.ValidationError, ValueError) as error:
                report(Problem(str(source), row[0], str(error)))

    return tune(Linker(kb, "kea"), texts())


def _labelled(row: dict[str, Any], kb: KnowledgeBase) -> Labelled:
    example = msgspec.convert(row, _Example)
    document = Document(
        "", example.text, example.title or "", lang=example.lang, mentions=[*example.mentions]
    )
    answers: dict[Span, str] = {}
    for label in example.mentions:
        if not 0 <= label.start < label.end <= len(getattr(document, label.field)):
            raise ValueError(f"the mention {label.start}–{label.end} is outside the {label.field}")
        shift = document.text_offset if label.field == "text" else 0
        entity = str(label.entity)
        known = label.entity is not None and kb.entries([entity])
        answers[label.start + shift, label.end + shift] = entity if known else ""
    (found,) = find_chains([document], tag_documents([document]))
    return found.tagged, found.chains, answers
