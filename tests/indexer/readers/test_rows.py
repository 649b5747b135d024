import datetime
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.errors import BadRequest
from namesakes.indexer.readers import ReadOptions, to_documents
from namesakes.records import Document, Mention


def test_a_full_record(convert):
    row = {"id": 7, "title": "T", "text": "Ana Ruiz", "url": "http://a.example/", "lang": "en-GB"}
    row |= {"date": datetime.date(2019, 3, 4), "mentions": [{"start": 0, "end": 8, "type": "PER"}]}
    assert convert([row | {"desk": {"a": [1, None]}, "score": 3}]).documents == [
        Document(
            *("7", "Ana Ruiz", "T", "http://a.example/", "2019-03-04", "en"),
            meta={"desk": {"a": [1, None]}, "score": 3},
            mentions=[Mention(0, 8, type="person")],
            source="rows",
        )
    ]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Headline,BODY,Link", {"title": "Headline", "text": "BODY", "url": "Link"}),
        (
            "review_id,business_id,stars,text",
            {"id": "review_id", "product": "business_id", "rating": "stars", "text": "text"},
        ),
        ("Restaurant,Reviewer,Review", {"product": "Restaurant", "text": "Review"}),
        ("name,rating,comment", {"rating": "rating", "text": "comment"}),
        ("name,username,review", {"product": "name", "text": "review"}),
        ("app,score,content", {"product": "app", "rating": "score", "text": "content"}),
        (
            "title,review_title,review_body",
            {"product": "title", "title": "review_title", "text": "review_body"},
        ),
        ("body,score,summary,company", {"text": "body"}),
    ],
)
def test_columns_are_recognised(read, header, expected):
    assert (
        read("a.csv", f"{header}\n{','.join('4' for _ in header.split(','))}\n").mapping == expected
    )


def test_an_unclear_text_column_lists_the_columns(read):
    with pytest.raises(BadRequest, match=r"a\.csv: .*--field text=COLUMN: foo, bar"):
        read("a.csv", "foo,bar\n1,words\n")
    assert read("a.csv", "foo,bar\n1,words\n", fields={"text": "Bar"}).each("text") == ["words"]


def test_a_nested_field_leaves_its_siblings_in_meta(convert):
    found = convert([{"a": {"b": "words", "c": 1}}], fields={"text": "a.b"})
    assert [(d.text, d.meta) for d in found.documents] == [("words", {"a": {"c": 1}})]


def test_a_column_that_first_appears_late(convert):
    rows = [{"text": str(n)} for n in range(600)] + [{"text": "last", "headline": "Late"}]
    assert convert(rows).documents[-1].title == "Late"
    assert convert(rows, fields={"title": "headline"}).documents[-1].title == "Late"


def test_wrapped_records(read):
    wrapped = {"count": 2, "data": {"items": [{"text": "one"}, {"text": "two"}]}}
    found = read("a.json", json.dumps(wrapped, indent=2))
    assert [(d.text, d.meta) for d in found.documents] == [("one", {}), ("two", {})]


def test_reviews_inside_products(convert):
    rows = [{"name": "Kettle", "description": "Steel", "reviews": [{"text": "Loud", "stars": 2}]}]
    rows.append({"name": "Toaster", "description": "New", "reviews": []})
    found = convert(rows)
    assert [(d.product, d.text, d.rating) for d in found.documents] == [("Kettle", "Loud", 2)]


def test_reviews_and_articles_in_one_file(convert):
    rows = [{"text": "a", "product": "Kettle"}, {"text": "b"}, {"text": "c", "product": ""}]
    assert convert(rows).each("is_review") == [True, False, False]


def test_bad_records_cost_only_themselves(convert):
    rows = [{"text": "ok"}, {"title": "t"}, {"text": {"a": 1}}, "words", {"text": " "}]
    rows.append({"text": "ab", "mentions": [{"start": 1, "end": 3}]})
    found = convert(rows)
    assert (found.each("text"), found.skipped) == (["ok"], ["empty record"])
    assert sorted(position for position, _ in found.problems) == [
        f"record {n}" for n in (2, 3, 4, 6)
    ]


def test_text_comes_back_unchanged(read):
    found = read("a.jsonl", r'{"text": " a\u0000b\r\n\ud800 Ana "}')
    assert found.each("text") == [" a\0b\r\n\ufffd Ana "]


ROWS = st.lists(
    st.fixed_dictionaries(
        {"text": st.sampled_from("ab"), "votes": st.integers(0, 1)},
        optional={"id": st.sampled_from("xy")},
    )
)


def ids_of(rows, source="rows"):
    found = to_documents(rows, source, ReadOptions())
    return sorted((d.id, d.text, d.meta["votes"]) for d in found if isinstance(d, Document))


@given(ROWS, st.randoms())
def test_every_row_has_its_own_id_whatever_the_order(rows, random):
    ids = ids_of(rows)
    assert len({id_ for id_, *_ in ids}) == len(rows)
    assert set(ids) < set(ids_of([{"text": "new", "votes": 0}, *random.sample(rows, len(rows))]))


def test_made_up_ids_differ_between_files():
    rows = [{"text": "Great", "votes": 0}]
    assert ids_of(rows, "a.csv") != ids_of(rows, "b.csv")


def test_options_supply_what_rows_lack(convert):
    rows = [{"id": "1", "text": "a"}, {"id": "2", "text": "b", "product": "Own", "lang": "en"}]
    found = convert(rows, product="Given", lang="nl", id_prefix="x-")
    assert [(d.id, d.product, d.lang) for d in found.documents] == [
        ("x-1", "Given", "nl"),
        ("x-2", "Own", "en"),
    ]


@pytest.mark.parametrize(
    "table",
    [
        {"id": {"0": "a1", "1": "a2"}, "text": {"0": "one", "1": "two"}},
        {"columns": ["id", "text"], "index": [0, 1], "data": [["a1", "one"], ["a2", "two"]]},
        {"a1": {"text": "one"}, "a2": {"text": "two"}},
    ],
    ids=["pandas", "pandas split", "by ID"],
)
def test_a_table_in_one_object(read, table):
    found = read("a.json", json.dumps(table))
    assert [(d.id, d.text, d.meta) for d in found.documents] == [
        ("a1", "one", {}),
        ("a2", "two", {}),
    ]


@pytest.mark.parametrize(
    "content",
    [
        '{"asin": "Ritz", "reviewerName": "Bo", "reviewText": "Quiet", "overall": 4.0}',
        '{"business_id": "Ritz", "user_id": "Bo", "text": "Quiet", "stars": 4}',
        '{"Reviews": [{"Ratings": {"Overall": "4.0"}, "Author": "Bo", "Content": "Quiet"}],'
        ' "HotelInfo": {"Name": "Ritz"}}',
        '{"text": "Quiet", "rating": 4, "user": {"name": "Bo"}, "placeInfo": {"name": "Ritz"}}',
        "restaurant_name,rating_review,review_preview,review_full\nRitz,4,Q,Quiet",
        "Item Name,Stars (1-5),Customer Review,Customer Name\nRitz,4,Quiet,Bo",
        "Business;Rating (out of 20);Comments\nRitz;16;Quiet",
    ],
)
def test_review_exports_of_other_makers(read, content):
    [review] = read("export.csv", content).documents
    assert (review.product, review.rating, review.content) == ("Ritz", 4, "Quiet")


def test_two_columns_that_could_be_the_text_are_not_guessed_at(read):
    with pytest.raises(BadRequest, match="Positive Review, Negative Review"):
        read("a.csv", "Positive Review,Negative Review\nQuiet,Small")


@pytest.mark.parametrize("option", [{"product": "Notes"}, {"rating_scale": 5}])
def test_an_option_for_reviews_makes_a_score_their_rating(read, option):
    [review] = read("a.csv", "content,score,version\nCrashes,2,3.1", **option).documents
    assert (review.rating, review.is_review, review.meta) == (2, True, {"version": "3.1"})
