"""Measures the shipped tagger: python -m benchmarks.tagger"""

import argparse
import re
import time
from collections.abc import Iterable
from pathlib import Path

from namesakes.indexer.readers import Raw, ReadOptions, parse, read
from namesakes.records import Document
from namesakes.text.folding import folded_words
from namesakes.text.tagging import load_tagger
from training.corpus import DATA, read_rows


def mentions(folder: Path, lang: str, model: str | None) -> str:
    """Precision, recall and F1 on exact boundaries."""
    texts = {row["id"]: row["text"] for row in read_rows(folder / "docs.jsonl.gz")}
    found = {
        (doc, tagged.starts[name.first], tagged.ends[name.last - 1])
        for doc, tagged in zip(texts, load_tagger(lang, model).tag([*texts.values()]), strict=True)
        for name in tagged.names
    }
    true = {
        (row["doc"], mention["start"], mention["end"])
        for row in read_rows(folder / "gold.jsonl.gz")
        for mention in row["mentions"]
    }
    both = len(found & true)
    f1 = 2 * both / (len(found) + len(true))
    return f"P {both / len(found):.3f}  R {both / len(true):.3f}  F1 {f1:.3f}"


def people(folder: Path, model: str | None) -> str:
    """Of the pages that spell out the name searched for, how many have it tagged as a person."""
    texts = {page.id: f"{page.title}\n\n{page.text}" for page in _pages(folder)}
    tagger, hits = load_tagger("en", model), []
    for row in read_rows(folder / "gold.jsonl.gz"):
        given, *_, surname = folded_words(row["name"])
        text = texts.get(row["doc"], "")
        if re.search(rf"(?i)\b(?:{given}\s+(?:\w+\.?\s+)?{surname}|{surname},\s+{given})\b", text):
            (tagged,) = tagger.tag([text])
            spellings = (
                folded_words(" ".join(tagged.words[name.first : name.last]))
                for name in tagged.names
                if name.type == "person"
            )
            hits.append(any(given in words and surname in words for words in spellings))
    return f"{sum(hits) / len(hits):.3f} of {len(hits)} pages"


def speed(path: Path, model: str | None) -> str:
    texts = [row["text"] for row in read_rows(path)][:1200]
    tagger = load_tagger("en", model)
    began = time.process_time()
    for at in range(0, len(texts), 50):
        tagger.tag(texts[at : at + 50])
    spent = time.process_time() - began
    return f"{sum(len(text.split()) for text in texts) / spent:,.0f} words a second of CPU"


def _pages(folder: Path) -> Iterable[Document]:
    options = ReadOptions()
    for item in read(str(next(folder.glob("docs.*"))), options):
        if isinstance(item, Raw):
            yield from (page for page in parse(item, options) if isinstance(page, Document))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--model", help="an English spaCy pipeline to measure instead")
    options = parser.parse_args()
    for source in ("news-bbc", "reviews-electronics"):
        print(source, speed(options.data / "train" / f"{source}.jsonl.gz", options.model))
    for lang in ("en",) if options.model else ("en", "nl"):
        name = f"mentions-{lang}"
        print(name, mentions(options.data / "eval" / name, lang, options.model))
    for name in ("names-results", "names-web"):
        print(name, people(options.data / "eval" / name, options.model))


if __name__ == "__main__":
    main()
