"""The collections that are timed. Each is written once, under a name that holds its size."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec

from benchmarks.speed import people
from training.corpus import read_rows

Rows = Iterable[dict[str, Any]]
PRODUCT = "Lumora Z5"
_KEPT = ("id", "title", "text", "date", "product", "rating")


class Corpora:
    def __init__(self, data: Path, folder: Path, scale: float) -> None:
        self.data, self.folder, self._scale = data, folder, scale
        folder.mkdir(parents=True, exist_ok=True)

    def scaled(self, size: int) -> int:
        return max(1, round(size * self._scale))

    def news(self) -> Path:
        rows = self._train("news-bbc", "news-wikinews")
        return self._by_words("news", 700_000, rows)

    def articles(self) -> Path:
        return self._by_words(
            "articles", 2_000_000, islice(self._train("wiki-schools"), 0, None, 5)
        )

    def reviews(self) -> Path:
        rows = self._train("reviews-electronics", "reviews-hotels")
        return self._by_words("reviews", 700_000, rows)

    def crawl(self) -> Path:
        """Pages as they were crawled, which the training data has none of."""
        from warcio import ArchiveIterator

        source, size = self.data / "eval" / "names-web" / "docs.warc.gz", self.scaled(600)

        def pieces() -> Iterator[bytes]:
            with source.open("rb") as stream:
                records = ArchiveIterator(stream)
                starts = [records.get_record_offset() for _ in islice(records, size + 1)]
            yield source.read_bytes()[: starts[size] if len(starts) > size else None]

        return self.cached(f"crawl-{size}.warc.gz", pieces)

    def short(self, size: int) -> Path:
        """A smaller one is the start of a larger one."""
        size = self.scaled(size)
        return self._rows(f"short-{size}", islice(people.short_documents(self.data), size))

    def one_product(self) -> Path:
        size = self.scaled(5000)
        rows = ({**row, "product": PRODUCT} for row in self._train("reviews-cameras"))
        return self._rows(f"product-{size}", islice(rows, size))

    def prepare(self, *short_sizes: int) -> None:
        for write in (self.news, self.articles, self.reviews, self.crawl, self.one_product):
            write()
        for size in short_sizes:
            self.short(size)

    def knowledge(self, size: int) -> Path:
        size = self.scaled(size)
        return self._rows(f"entries-{size}", people.entries(self.data, size))

    def cached(self, name: str, pieces: Callable[[], Iterable[bytes]]) -> Path:
        path = self.folder / name
        if not path.exists():
            draft = path.with_name(f"{name}.draft")
            with draft.open("wb") as file:
                file.writelines(pieces())
            draft.replace(path)
        return path

    def _train(self, *names: str) -> Rows:
        rows = chain.from_iterable(read_rows(self.data / "train" / f"{n}.jsonl.gz") for n in names)
        return ({key: row[key] for key in _KEPT if row.get(key)} for row in rows)

    def _by_words(self, name: str, words: int, rows: Rows) -> Path:
        def enough(wanted: int) -> Rows:
            for row in rows:
                yield row
                if (wanted := wanted - count_words(row)) <= 0:
                    return

        return self._rows(f"{name}-{self.scaled(words)}", enough(self.scaled(words)))

    def _rows(self, name: str, rows: Rows) -> Path:
        return self.cached(f"{name}.jsonl", lambda: (msgspec.json.encode(r) + b"\n" for r in rows))


def rows_in(path: Path) -> Iterator[dict[str, Any]]:
    with path.open("rb") as lines:
        yield from map(msgspec.json.decode, lines)


def count_words(row: dict[str, Any]) -> int:
    return len(f"{row.get('title', '')} {row.get('text', '')}".split())
