"""Accuracy of every linking method on the labelled sets: python -m benchmarks.linking"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import msgspec

from benchmarks.tables import print_table
from namesakes.indexer.annotation.annotator import find_chains, tag_documents
from namesakes.indexer.linking import Linker
from namesakes.indexer.linking.methods import METHODS
from namesakes.kb import KnowledgeBase
from namesakes.kb.building import build
from namesakes.records import Chain, Document
from namesakes.text.folding import folded_words
from namesakes.text.tagged import Tagged
from training.corpus import DATA, read_rows

SETS = ("little-known", "linking-context", "linking-graph")


class Question(NamedTuple):
    """A labelled name. Without a chain, it was missed; without an entity, it is a stranger's."""

    tagged: Tagged
    chain: Chain | None
    entity: str | None

    @property
    def is_right(self) -> bool:
        return self.chain is not None and (self.chain.link and self.chain.link.id) == self.entity


def questions(tagged: Tagged, chains: list[Chain], gold: dict[str, Any]) -> Iterator[Question]:
    by_span = {span: number for number, chain in enumerate(chains) for span in chain.mentions}
    for each in gold.get("mentions", ()):
        yield Question(tagged, chains[by_span[each["start"], each["end"]]], each["entity"])
    if "name" in gold:
        name = set(folded_words(gold["name"]))
        bearers = Counter(
            number
            for (start, end), number in by_span.items()
            if name <= set(folded_words(tagged.text[start:end]))
        )
        yield Question(
            tagged, chains[bearers.most_common()[0][0]] if bearers else None, gold["entity"]
        )


def read_set(
    folder: Path, linker: Linker
) -> tuple[list[tuple[Tagged, list[Chain]]], list[Question]]:
    documents = msgspec.convert([*read_rows(folder / "docs.jsonl.gz")], list[Document])
    gold = {row["doc"]: row for row in read_rows(folder / "gold.jsonl.gz")}
    texts = []
    asked: list[Question] = []
    found = find_chains(documents, tag_documents(documents), linker)
    for document, (tagged, chains, *_) in zip(documents, found, strict=True):
        texts.append((tagged, chains))
        asked += questions(tagged, chains, gold.get(document.id, {}))
    return texts, asked


def accuracies(folder: Path, methods: list[str]) -> Iterator[float]:
    with tempfile.TemporaryDirectory() as scratch:
        build([folder / "kb.jsonl.gz"], Path(scratch) / "kb")
        with KnowledgeBase.open(Path(scratch) / "kb") as kb:
            texts, asked = read_set(folder, Linker(kb))
            for method in methods:
                Linker(kb, method).link(texts)
                yield fmean(question.is_right for question in asked)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    args = parser.parse_args()
    columns = [list(accuracies(args.data / "eval" / name, args.methods)) for name in SETS]
    print_table(["`--linker`", *SETS], zip(args.methods, *columns, strict=True))


if __name__ == "__main__":
    main()
