import pytest

from namesakes.api.grouping import LONGEST_FIELD, MOST_RESULTS, group
from namesakes.errors import BadRequest
from tests.samples import CYCLIST, DENTIST

RESULTS = [
    {"title": one["title"], "url": f"https://{one['id']}.example/", "snippet": one["text"]}
    for pair in zip(DENTIST, CYCLIST, strict=True)
    for one in pair
]


def positions(results):
    return [result.position for result in results]


def test_results_are_grouped_by_person_and_labelled():
    grouping = group("ana ruiz", [*RESULTS, {"title": "Weather", "rank": 5}, {}])
    assert [positions(one.results) for one in grouping.groups] == [[0, 2], [1, 3]]
    assert "dentist" in grouping.groups[0].label
    assert positions(grouping.ungrouped) == [4, 5]


@pytest.mark.parametrize(
    "snippet",
    ["<b>Ana</b> <b>Ruiz</b> &amp; co", "photos of ana ruiz", "RUIZ, ANA - 1 hit", "Ana M. Ruiz"],
)
def test_the_name_is_found_as_engines_show_it(snippet):
    (found,) = group("Ana Ruiz", [{"snippet": snippet}]).groups
    assert found.results[0].snippet == snippet


def test_no_results_make_no_groups():
    assert group("Ana Ruiz", []).groups == []


@pytest.mark.parametrize(
    ("name", "results"),
    [
        ("?", RESULTS),
        ("Ana Ruiz", [{}] * (MOST_RESULTS + 1)),
        ("Ana Ruiz", [{"snippet": "x" * (LONGEST_FIELD + 1)}]),
        ("Ana Ruiz", ["a string"]),
    ],
)
def test_bad_input_is_refused(name, results):
    with pytest.raises(BadRequest):
        group(name, results)
