import pytest

import namesakes
from namesakes.evaluation.gold import evaluate_index, read_labels
from namesakes.evaluation.metrics import score
from namesakes.evaluation.pseudo import evaluate_by_renaming
from tests.samples import CYCLIST, DENTIST, entities_of


def test_scores_on_a_worked_example():
    # Clusters {a, a, b} and {b}.
    scores = score([(found, frozenset(true)) for found, true in zip("1112", "aabb", strict=True)])
    assert scores.precision == pytest.approx((2 / 3 + 2 / 3 + 1 / 3 + 1) / 4)
    assert scores.recall == pytest.approx(3 / 4)
    assert (scores.purity, scores.inverse_purity, scores.micro_f1) == (0.75, 0.75, 0.75)
    assert scores.macro_f1 == pytest.approx((0.8 + 2 / 3) / 2)


def test_labels_in_a_spreadsheet_score_the_index_with_its_merges(ruiz_index, tmp_path):
    ids = entities_of(ruiz_index)
    gold = tmp_path / "gold.csv"
    gold.write_text("Doc;Name;Entity\n" + "".join(f"{id};Ana Ruiz;{id[:-2]}\n" for id in ids))
    assert evaluate_index(ruiz_index.store, read_labels(gold)).mean.f == 1
    ruiz_index.merge(ids.values())
    assert evaluate_index(ruiz_index.store, read_labels(gold)).mean.precision == 0.5


def test_a_label_without_an_entity_is_refused_with_its_line(tmp_path):
    gold = tmp_path / "gold.jsonl"
    gold.write_text('{"doc": "a", "name": "Ana Ruiz"}\n')
    with pytest.raises(namesakes.BadRequest, match="line 1: no entity"):
        read_labels(gold)


def test_renaming_needs_no_labels_and_leaves_the_index_alone(empty_index):
    def renamed(documents, given, surname):
        return [
            one | {"text": one["text"].replace("Ana", given).replace("Ruiz", surname)}
            for one in documents
        ]

    empty_index.add(renamed(DENTIST, "Ingrid", "Valdane") + renamed(CYCLIST, "Marta", "Quillon"))
    before = list(empty_index.export())
    result = evaluate_by_renaming(empty_index.store, empty_index.settings())
    assert (result.documents, len(result.names), result.missed) == (4, 1, 0)
    assert list(empty_index.export()) == before
