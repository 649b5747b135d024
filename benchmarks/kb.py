"""What building, opening and updating a knowledge base costs, and what Wikipedia's would.

python -m benchmarks.kb [--sizes 100000 1000000]
"""

import argparse
import bz2
import random
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from xml.sax.saxutils import escape

from benchmarks.speed.corpora import Corpora, rows_in
from benchmarks.speed.measuring import NAMESAKES, RUN_HEADINGS, Row, Run, run, table
from namesakes.kb import KnowledgeBase
from namesakes.text.folding import name_key
from training.corpus import DATA

# Round figures for the dumps of 2025, unpacked.
ENWIKI_BYTES, ENWIKI_ARTICLES = 110e9, 7e6
WIKIDATA_BYTES, WIKIDATA_ITEMS = 1.7e12, 115e6


def as_wiki(entries: Path) -> Iterator[bytes]:
    """A page for each entry: its opening, then its links."""
    names = [row["name"] for row in rows_in(entries)]
    yield b'<mediawiki xml:lang="en">\n'
    for number, row in enumerate(rows_in(entries)):
        targets = (int(link[1:]) for link in row["links"])
        links = ", ".join(f"[[{names[target]} ({target})|{names[target]}]]" for target in targets)
        text = f"{{{{Short description|{row['description']}}}}}{row['text']}\n==See also==\n{links}"
        title = f"<title>{escape(row['name'])} ({number})</title><ns>0</ns>"
        yield f"<page>{title}<revision><text>{escape(text)}</text></revision></page>\n".encode()
    yield b"</mediawiki>\n"


def repeated(sample: Path, copies: int) -> Iterator[bytes]:
    """A real slice over and over, each copy under its own titles or IDs, as bzip2 streams."""
    data = bz2.decompress(sample.read_bytes())
    if b"<page>" in data:
        head, _, rest = data.partition(b"<page>")
        body, tail = b"<page>" + rest.replace(b"</mediawiki>", b""), b"</mediawiki>"
        names = re.compile(rb"(?=</title>)")
    else:
        head, body, tail = b"[\n", data.strip(b"[]\n") + b"\n", b"]"
        names = re.compile(rb'(?<=\{"type": "item", "id": "Q)')
    yield bz2.compress(head)
    for copy in range(copies):
        yield bz2.compress(names.sub(b"%d" % (100 + copy), body))
    yield bz2.compress(tail)


def build(source: Path, out: Path) -> Run:
    return run(NAMESAKES, "kb", "build", source, "--out", out)


def megabytes(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.iterdir()) / 1e6


def reading_costs(folder: Path, entries: Path) -> list[str]:
    """Opening it, and reading a name with its likeliest entry for the first time."""
    keys = [name_key(row["name"]) for row in islice(rows_in(entries), 0, 100_000, 100)]
    start = time.process_time()
    with KnowledgeBase.open(folder) as kb:
        opened = time.process_time()
        for meanings in filter(None, map(kb.meanings, keys)):
            kb.entries([meanings.candidates[0].id])
        reading = (time.process_time() - opened) / len(keys)
    return [f"{1000 * (opened - start):.0f}", f"{1e6 * reading:.0f}"]


def measure_sizes(corpora: Corpora, sizes: list[int], scratch: Path) -> dict[int, Run]:
    wikis = {}

    def rows(size: int) -> Iterator[Row]:
        entries, out = corpora.knowledge(size), scratch / "kb"

        def costs(source: str, result: Run) -> Row:
            disk = f"{megabytes(out):,.0f}"
            return [source, f"{size:,}", *result.cells(), disk, *reading_costs(out, entries)]

        yield costs("JSON lines", build(entries, out))
        changed = set(random.Random(0).sample(range(size), 5))
        with entries.open("rb") as old, (scratch / "edited.jsonl").open("wb") as new:
            for number, line in enumerate(old):
                new.write(line.replace(b'"name":"', b'"name":"Dr ') if number in changed else line)
        yield costs("the same, 5 entries changed", build(scratch / "edited.jsonl", out))
        wikis[size] = build(corpora.cached(f"wiki-{size}.xml", lambda: as_wiki(entries)), out)
        yield costs("MediaWiki XML, short pages", wikis[size])
        shutil.rmtree(out)

    headings = ["Source", "Entries", *RUN_HEADINGS, "Disk MB", "Open ms", "Look-up µs"]
    table("Building", headings, (row for size in sizes for row in rows(size)))
    return wikis


def project(corpora: Corpora, per_entry: float, scratch: Path) -> None:
    """A dump costs so much a byte, measured on real slices, and so much an entry at scale."""
    rows = []
    for name, pattern, size, entries in (
        ("English Wikipedia", "enwiki-latest*", ENWIKI_BYTES, ENWIKI_ARTICLES),
        ("Wikidata", "sample_wikidata*", WIKIDATA_BYTES, WIKIDATA_ITEMS),
    ):
        (sample,) = (corpora.data / "formats" / "dumps").glob(pattern)
        dumps = (corpora.cached(f"{n}-{sample.name}", partial(repeated, sample, n)) for n in (1, 6))
        few, many = (build(dump, scratch / "kb") for dump in dumps)
        rate = 5 * len(bz2.decompress(sample.read_bytes())) / (many.cpu - few.cpu)
        with KnowledgeBase.open(scratch / "kb") as kb:
            disk = 1e6 * megabytes(kb.folder) / kb.size * entries
        hours = (size / rate + entries * per_entry) / 3600
        cells = [f"{size / 1e9:,.0f}", f"{rate / 1e6:.1f}", f"{hours:.0f}", f"{disk / 1e9:.0f}"]
        rows.append([name, f"{entries:,.0f}", *cells])
    headings = ["Dump (bzip2)", "Entries", "Unpacked GB", "MB a CPU second", "CPU hours", "Disk GB"]
    table("Projected", headings, rows)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000])
    options.add_argument("--data", type=Path, default=DATA)
    options.add_argument("--cache", type=Path, default=Path("build/speed"))
    given = options.parse_args()
    corpora = Corpora(given.data.resolve(), given.cache.resolve(), scale=1)
    with tempfile.TemporaryDirectory(dir=corpora.folder) as scratch:
        size, largest = max(measure_sizes(corpora, given.sizes, Path(scratch)).items())
        project(corpora, largest.cpu / size, Path(scratch))


if __name__ == "__main__":
    main()
