"""The labelled collections, annotated once and resolved as often as an experiment needs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from namesakes.evaluation.gold import Evaluation, Label, chain_named, evaluate_records, read_labels
from namesakes.indexer.annotation.annotator import annotate
from namesakes.indexer.pipeline import parse_batch
from namesakes.indexer.readers import ReadOptions, read
from namesakes.indexer.resolution.clustering import cluster
from namesakes.indexer.resolution.resolver import Resolution
from namesakes.indexer.resolution.scorer import Scorer
from namesakes.records import Document, Record
from namesakes.text.person_names import parse_person

SETS = ("names-web", "names-news", "names-results", "names-unique")


def read_documents(folder: Path) -> list[Document]:
    items = parse_batch(ReadOptions(), list(read(next(folder.glob("docs.*")), ReadOptions())))
    return sorted((one for one in items if isinstance(one, Document)), key=lambda one: one.id)


@dataclass
class LabelledSet:
    records: list[Record]
    labels: list[Label]

    @classmethod
    def load(cls, folder: Path) -> LabelledSet:
        """Keeps only the chains that can affect the labelled names, to save time."""
        documents, labels = read_documents(folder), read_labels(folder / "gold.jsonl.gz")
        records = {
            record.id: record
            for start in range(0, len(documents), 100)
            for record in annotate(documents[start : start + 100])
        }
        surnames = {parse_person(label.name).surname for label in labels}
        labelled = {
            id(chain_named(records[one.document], one.name))
            for one in labels
            if one.document in records
        }
        for record in records.values():
            record.chains = [
                chain
                for chain in record.chains
                if id(chain) in labelled
                or (chain.type == "person" and parse_person(chain.name).surname in surnames)
            ]
        return cls(list(records.values()), labels)

    def copies(self, edit: Callable[[bytes], bytes] = bytes) -> list[Record]:
        """Fresh records, with `edit` applied to their clues."""
        return [
            replace(
                record,
                clues=edit(record.clues),
                chains=[replace(chain, clues=edit(chain.clues)) for chain in record.chains],
            )
            for record in self.records
        ]

    def resolved(self, scorer: Scorer, edit: Callable[[bytes], bytes] = bytes) -> list[Record]:
        records = self.copies(edit)
        Resolution(None, clusterer=partial(map, partial(cluster, scorer=scorer))).place(records)
        return records

    def evaluate(self, records: list[Record]) -> Evaluation:
        return evaluate_records({record.id: record for record in records}, self.labels)


def load_sets(data: Path) -> dict[str, LabelledSet]:
    return {name: LabelledSet.load(data / "eval" / name) for name in SETS}
