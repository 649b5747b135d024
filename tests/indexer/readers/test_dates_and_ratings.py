import pytest

from namesakes.errors import BadRequest


@pytest.fixture
def column(convert):
    def read(field, values, **options):
        return convert([{"text": "x", field: value} for value in values], **options).each(field)

    return read


@pytest.mark.parametrize(
    "written",
    [
        *("2019-03-04", "2019/3/4", "2019-03-04T23:30:00-05:00", "20190304", "04.03.2019"),
        *("March 4th, 2019", "4 maart 2019", "Mon, 04 Mar 2019 10:00:00 +0100", "04-Mar-19"),
        *("Mon Mar 04 20:19:24 +0000 2019", "03 4, 2019", 1551700000, 1551700000000, 43528),
    ],
)
def test_date_spellings(column, written):
    assert column("date", [written]) == ["2019-03-04"]


def test_partial_dates(column):
    assert column("date", ["2019", "March 2019", "03/2019"]) == ["2019", "2019-03", "2019-03"]


def test_the_column_says_which_is_the_month(column):
    assert column("date", ["01/02/2024", "13/02/2024"]) == ["2024-02-01", "2024-02-13"]
    assert column("date", ["01/02/2024", "2/13/24 10:00"]) == ["2024-01-02", "2024-02-13"]


def test_an_ambiguous_date_is_never_guessed(column):
    with pytest.raises(BadRequest, match=r"record 1: .*01/02/2024.*--date-order"):
        column("date", ["01/02/2024", "03/04/2024"])
    assert column("date", ["01/02/2024"], date_order="mdy") == ["2024-01-02"]


def test_what_is_not_understood_stays_in_meta(convert):
    (document,) = convert([{"text": "x", "date": "2019-02-30", "rating": "PG"}]).documents
    assert (document.date, document.rating, document.is_review) == (None, None, False)
    assert document.meta == {"date": "2019-02-30", "rating": "PG"}


@pytest.mark.parametrize(
    ("values", "stars"),
    [
        ([1, "4,5", "4 out of 5 stars", "8/10", "90%", "★★★☆☆"], [1, 4.5, 4, 4, 4.5, 3]),
        (["4.5E+00", "４", "3½", "Five Stars", "n/a"], [4.5, 4, 3.5, 5, None]),
        ([2, 9, 10], [1, 4.5, 5]),
        ([8, 60, 100], [0.4, 3, 5]),
        ([True, False, "Not Recommended", "👍"], [5, 1, 1, 5]),
        ([10, 50] * 10, [1, 5] * 10),
    ],
)
def test_rating_scales(column, values, stars):
    assert column("rating", values) == stars


def test_a_given_scale(column):
    assert column("rating", [2, 4], rating_scale=10) == [1, 2]


def test_a_stray_rating_is_reported_and_rescales_nothing(convert):
    found = convert([{"text": "x", "rating": rating} for rating in (4, 55, 5)])
    assert found.each("rating") == [4, 5]
    assert "--rating-scale" in dict(found.problems)["record 2"]


def test_a_row_of_totals_rescales_nothing(read):
    assert read("a.csv", "text,rating\na,4\nb,5\n,9\n").each("rating") == [4, 5]
