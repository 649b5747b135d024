"""The Wikipedia pages that the linker learns from."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from training.biographies import split_sentences
from training.corpus import read_rows

RANKER_FOLDS = (0, 1)  # of linked pages; the word vectors never see them


class Anchor(NamedTuple):
    start: int
    end: int
    target: str


class Page(NamedTuple):
    title: str
    text: str
    anchors: list[Anchor]

    @property
    def is_for_ranker(self) -> bool:
        return zlib.crc32(self.title.encode()) % 10 in RANKER_FOLDS


def page_title(target: str) -> str:
    title = target.partition("#")[0].replace("_", " ").strip()
    return title[:1].upper() + title[1:]


def read_pages(data: Path, *names: str) -> Iterator[Page]:
    for name in names:
        for row in read_rows(data / "train" / f"{name}.jsonl.gz"):
            anchors = [
                Anchor(link["start"], link["end"], title)
                for link in row.get("links", ())
                if (title := page_title(link["target"])) and not re.match(r"\d+s?$", title)
            ]
            yield Page(row["title"], row["text"], anchors)


def read_openings(data: Path) -> dict[str, str]:
    """The start of every page's text, by title."""
    sources = ("wiki-anchors-2008", "wiki-anchors-2017", "biographies", "biographies-pantheon")
    return {
        page.title: " ".join(split_sentences(page.text[:600])[:2])[:300]
        for page in read_pages(data, *sources, "wiki-leads")
    }
