"""The stock stack: spaCy's en_core_web_sm, NER only, feeding Whoosh.

It runs under its own interpreter, so it imports nothing of ours. To make one:

    python -m venv peer
    peer/bin/pip install spacy whoosh fastwarc resiliparse
    peer/bin/python -m spacy download en_core_web_sm
"""

import argparse
import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_NOT_NER = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]
_NAMES = {"PERSON", "ORG", "GPE", "LOC", "FAC", "NORP", "PRODUCT", "EVENT", "WORK_OF_ART"}
_SECONDS = 15  # for each kind of query
_PIECE = 20_000  # characters: spaCy is faster, and far smaller, on long texts in pieces


def documents(source: Path) -> Iterator[dict[str, Any]]:
    if source.suffix == ".jsonl":
        with source.open("rb") as lines:
            yield from map(json.loads, lines)
        return
    # The fastest reader and extractor at hand, keeping all visible text, as we must.
    from fastwarc.warc import ArchiveIterator, WarcRecordType
    from resiliparse.extract.html2text import extract_plain_text
    from resiliparse.parse.encoding import detect_encoding
    from resiliparse.parse.html import HTMLTree

    with source.open("rb") as stream:
        for record in ArchiveIterator(stream, record_types=WarcRecordType.response):
            html = record.reader.read()
            page = HTMLTree.parse_from_bytes(html, record.http_charset or detect_encoding(html))
            text = extract_plain_text(page, alt_texts=False, list_bullets=False)
            yield {"id": record.headers["WARC-Target-URI"], "title": page.title, "text": text}


def with_names(rows: Iterator[dict[str, Any]], workers: int) -> Iterator[tuple[Any, set[str]]]:
    # spaCy loads PyTorch if it is installed, which costs seconds and does nothing for this model.
    sys.modules["torch"] = None  # type: ignore[assignment]
    import spacy

    nlp = spacy.load("en_core_web_sm", exclude=_NOT_NER)

    def pieces() -> Iterator[tuple[str, Any]]:
        for row in rows:
            text = f"{row.get('title') or ''}\n\n{row.get('text', '')}"
            for start in range(0, len(text), _PIECE):
                yield text[start : start + _PIECE], row if start + _PIECE >= len(text) else None

    names: set[str] = set()
    for doc, finished in nlp.pipe(pieces(), as_tuples=True, n_process=workers, batch_size=32):
        names.update(span.text.replace(",", " ") for span in doc.ents if span.label_ in _NAMES)
        if finished:
            yield finished, names
            names = set()


def index(source: Path, out: Path, workers: int) -> dict[str, int]:
    """With no workers there is no NER: each document's true subject stands in, for `search`."""
    from whoosh import analysis, fields
    from whoosh.index import create_in

    stems = analysis.StemmingAnalyzer(cachesize=-1)
    schema = fields.Schema(
        id=fields.ID(stored=True),
        title=fields.TEXT(stems, stored=True),
        text=fields.TEXT(stems, stored=True),
        names=fields.KEYWORD(stored=True, commas=True),
    )
    out.mkdir()
    rows = documents(source)
    named = with_names(rows, workers) if workers else ((row, {row["truth"]}) for row in rows)
    totals = {"documents": 0, "words": 0}
    with create_in(str(out), schema).writer(limitmb=256) as writer:
        for number, (row, names) in enumerate(named):
            title, text = row.get("title") or "", row.get("text", "")
            id = str(row.get("id", number))
            writer.add_document(id=id, title=title, text=text, names=",".join(names))
            totals["documents"] += 1
            totals["words"] += len(title.split()) + len(text.split())
    return totals


def search(source: Path, out: Path) -> dict[str, list[float]]:
    """Milliseconds for ten hits with snippets and the total. It offers no choices."""
    from whoosh.index import open_dir
    from whoosh.qparser import QueryParser
    from whoosh.query import AndMaybe, Term

    folder = open_dir(str(out))
    parser = QueryParser("text", folder.schema)
    times: dict[str, list[float]] = {}
    with folder.searcher() as searcher:
        for kind, queries in json.loads(source.read_bytes()).items():
            end = time.perf_counter() + _SECONDS
            for text, person in queries:
                start = time.perf_counter()
                query = parser.parse(text)
                if person:  # as with us, the name ranks and is highlighted, but need not occur
                    query = AndMaybe(Term("names", person), query)
                hits = searcher.search(query, limit=10)
                _ = len(hits), [hit.highlights("text") for hit in hits]
                times.setdefault(kind, []).append(1000 * (time.perf_counter() - start))
                if time.perf_counter() > end:
                    break
    return times


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("job", choices=["index", "search"])
    options.add_argument("source", type=Path, help="documents, or queries by kind")
    options.add_argument("out", type=Path, help="the Whoosh index")
    options.add_argument("--workers", type=int, default=1)
    given = options.parse_args()
    if given.job == "index":
        print(json.dumps(index(given.source, given.out, given.workers)))
    else:
        print(json.dumps(search(given.source, given.out)))
