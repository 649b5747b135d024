"""Build the demo collection from openly licensed text.

python -m training.demo [--data DIR]
"""

import argparse
import gzip
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from training.corpus import DATA, ROOT, read_rows

Row = dict[str, Any]

# Each is borne by several people in the Wikipedia text at hand.
NAMES = (
    *("Francis Bacon", "George Clinton", "Ian Fleming", "James Brown", "John Adams", "John Ford"),
    *("John Hughes", "John Marshall", "John Murray", "John Williams", "John Young", "Paul Kelly"),
    *("Michael Collins", "Richard Burton", "Richard Wright", "Roger Taylor", "Samuel Butler"),
    "Steve McQueen",
)
WIKIPEDIA = (
    "biographies-pantheon",
    "biographies",
    "wiki-anchors-2017",
    "wiki-anchors-2008",
    "wiki-leads",
)
MENTIONS_A_NAME = 20
NEWS_ARTICLES = 200
_NAME = re.compile(rf"\b(?:{'|'.join(NAMES)})\b(?! [A-Z])")
_QUALIFIER = re.compile(r" \(.*\)$|, .*")


def wikipedia(folder: Path) -> Iterator[Row]:
    """The namesakes' own articles, and excerpts from others that mention one of them."""
    seen = set()
    mentioned: Counter[str] = Counter()
    for row in (row for name in WIKIPEDIA for row in read_rows(folder / f"{name}.jsonl.gz")):
        title, text = row["title"], row["text"]
        if title in seen or title.startswith("List of") or "disambiguation" in title:
            continue
        if _QUALIFIER.sub("", title) not in NAMES:
            names = set(_NAME.findall(text))
            if all(mentioned[name] >= MENTIONS_A_NAME for name in names):
                continue
            mentioned.update(names)
            lead, *rest = text.split("\n")
            text = "\n".join([lead, *filter(_NAME.search, rest)])
        seen.add(title)
        page = title.replace(" ", "_")
        url = f"https://en.wikipedia.org/wiki/{quote(page, safe='_(),')}"
        yield {"id": f"wikipedia/{page}", "title": title, "text": text, "url": url}


def wikinews(folder: Path) -> Iterator[Row]:
    rows = [row for row in read_rows(folder / "news-wikinews.jsonl.gz") if len(row["text"]) < 5000]
    for row in rows[:NEWS_ARTICLES]:
        paragraphs = [line.strip() for line in row["text"].split("\n") if line.strip()]
        if re.fullmatch(r"\w+day, \w+ \d+, \d{4}", paragraphs[0]):  # it is in the date field
            del paragraphs[0]
        kept = {field: row[field] for field in ("id", "title", "date", "url")}
        yield kept | {"text": "\n\n".join(paragraphs)}


def reviews(folder: Path) -> Iterator[Row]:
    """Without their labels: the demo shows what the product finds by itself."""
    for row in read_rows(folder / "opinions-hu-liu.jsonl.gz"):
        yield {field: row[field] for field in ("id", "product", "title", "text")}


def write(path: Path, rows: Iterable[Row]) -> None:
    lines = [json.dumps(row | {"lang": "en"}, ensure_ascii=False) + "\n" for row in rows]
    data = "".join(lines).encode()
    path.write_bytes(gzip.compress(data, mtime=0))
    print(f"{path.name}: {len(lines)} documents, {len(data):,} bytes unpacked")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    train = parser.parse_args().data / "train"
    for build in wikipedia, wikinews, reviews:
        write(ROOT / "namesakes" / "demo" / f"{build.__name__}.jsonl.gz", build(train))


if __name__ == "__main__":
    main()
