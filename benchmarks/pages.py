"""How well web pages are read: main text against the truth, and names that survive.

python -m benchmarks.pages [--data DIR]
"""

import argparse
import json
import re
import time
from collections import Counter
from pathlib import Path
from statistics import fmean

from namesakes.indexer.readers import Raw, ReadOptions, parse, read
from namesakes.records import Document
from training.corpus import DATA, read_rows


def read_pages(source: Path) -> dict[str, Document]:
    options = ReadOptions()
    parsed = (parse(i, options) if isinstance(i, Raw) else [i] for i in read(source, options))
    return {d.id: d for items in parsed for d in items if isinstance(d, Document)}


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[i : i + 4]) for i in range(max(len(words) - 3, 1)))


def main_text_scores(data: Path) -> dict[str, tuple[float, float]]:
    """Each page's precision and recall over runs of four words."""
    folder = data / "formats" / "articles"
    truth = json.loads((folder / "ground-truth.json").read_text(encoding="utf-8"))
    texts = {
        Path(i).name.split(".")[0]: d.text
        for i, d in read_pages(folder / "html").items()
        if not d.is_review
    }
    scores = {}
    for key, true in truth.items():
        found, wanted = shingles(texts.get(key, "")), shingles(true["articleBody"])
        shared = (found & wanted).total()
        scores[key] = shared / found.total(), shared / wanted.total()
    return scores


def pages_that_lose_the_name(data: Path) -> tuple[list[dict[str, str]], int]:
    """The labelled pages whose title and text lack the surname, and the number labelled."""
    folder = data / "eval" / "names-web"
    pages = read_pages(folder / "docs.warc.gz")
    gold = list(read_rows(folder / "gold.jsonl.gz"))

    def kept(row: dict[str, str]) -> bool:
        content = pages[row["doc"]].content if row["doc"] in pages else ""
        return bool(re.search(rf"\b{row['name'].split()[-1]}\b", content, re.IGNORECASE))

    return [row for row in gold if not kept(row)], len(gold)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    data = parser.parse_args().data
    precision, recall = map(fmean, zip(*main_text_scores(data).values(), strict=True))
    f1 = 2 * precision * recall / (precision + recall)
    print(f"main text: F1 {f1:.3f} (precision {precision:.3f}, recall {recall:.3f})")
    started = time.process_time()
    lost, total = pages_that_lose_the_name(data)
    print(f"name kept on {total - len(lost)} of {total} pages")
    print(f"names-web read in {time.process_time() - started:.1f} s of CPU")


if __name__ == "__main__":
    main()
