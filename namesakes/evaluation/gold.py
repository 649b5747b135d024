"""Scores resolved documents against labels that say which person each one is about."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec import Struct

from namesakes.errors import BadRequest
from namesakes.evaluation.metrics import Labelled, Scores, mean_scores, score
from namesakes.records import Chain, Problem, Record
from namesakes.store.protocol import Store
from namesakes.text.folding import folded_words
from namesakes.text.person_names import natural_order
from namesakes.text.tables import column_key, read_rows

_COLUMNS = {
    "doc": ("doc", "document", "id", "docid", "documentid"),
    "name": ("name",),
    "entity": ("entities", "entity", "person", "label"),
}
_KNOWN = {heading for headings in _COLUMNS.values() for heading in headings}


class Label(Struct):
    document: str
    name: str
    people: frozenset[str]


class Evaluation(Struct):
    mean: Scores  # over the names
    names: dict[str, Scores]
    documents: int
    missed: int  # documents in which the name was not found; each counts as a cluster of its own


def read_labels(path: str | Path) -> list[Label]:
    """Rows of doc, name and entity. Several entities are a list, or are parted by "|"."""
    labels = []
    for row in read_rows(path, is_column=lambda heading: column_key(heading) in _KNOWN):
        if isinstance(row, Problem):
            raise BadRequest(str(row))
        position, cells = row
        by_key = {column_key(heading): value for heading, value in cells.items()}
        values = {}
        for column, headings in _COLUMNS.items():
            given = [by_key[one] for one in headings if by_key.get(one) not in (None, "", [])]
            if not given:
                raise BadRequest(
                    f"{path}: {position}: no {column}; a label has doc, name and entity"
                )
            values[column] = given[0]
        people = values["entity"]
        people = people if isinstance(people, list) else str(people).split("|")
        labels.append(Label(str(values["doc"]), str(values["name"]), frozenset(map(str, people))))
    if not labels:
        raise BadRequest(f"{path} holds no labels")
    return labels


def chain_named(record: Record, name: str) -> Chain | None:
    """The chain that most often goes by a name's first and last words, or else by its last."""
    words = folded_words(natural_order(name))
    for wanted in ({*words[:1], *words[-1:]}, set(words[-1:])):
        uses = [
            sum(wanted <= set(folded_words(record.document.quote(span))) for span in chain.mentions)
            for chain in record.chains
        ]
        if any(uses):
            return record.chains[uses.index(max(uses))]
    return None


def evaluate_records(
    records: Mapping[str, Record], labels: Iterable[Label], redirects: Mapping[str, str] = {}
) -> Evaluation:
    by_name: dict[str, list[Labelled]] = defaultdict(list)
    missed = 0
    for label in labels:
        record = records.get(label.document)
        chain = chain_named(record, label.name) if record else None
        missed += chain is None
        found = redirects.get(chain.entity, chain.entity) if chain else ("alone", label.document)
        by_name[label.name].append((found, label.people))
    names = {name: score(items) for name, items in by_name.items()}
    documents = sum(map(len, by_name.values()))
    return Evaluation(mean_scores(list(names.values())), names, documents, missed)


def evaluate_index(store: Store, labels: list[Label]) -> Evaluation:
    records = store.records({label.document for label in labels})
    if not records:
        raise BadRequest(
            f"none of the labelled documents, such as {labels[0].document}, is indexed"
        )
    entities = store.entities({chain.entity for one in records.values() for chain in one.chains})
    redirects = {id: entity.redirect for id, entity in entities.items() if entity.redirect}
    return evaluate_records(records, labels, redirects)
