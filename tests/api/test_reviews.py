import json

import pytest
from click.testing import CliRunner

import namesakes
from namesakes.cli.reviews import reviews as command
from namesakes.errors import BadRequest, NotFound

SD500 = "Canon PowerShot SD500"
LONG = "The pictures are wonderfully sharp, even indoors. I took it to Spain and used it every day."
ROWS = [
    ("a", SD500, 5, "2020-01-05", "1.0", "The battery life is excellent. The battery is great."),
    ("b", "Canon SD-500 (Silver)", 5, "2020-02-05", "1.0", "The batteries are really good."),
    ("c", SD500, 1, "2021-03-05", "2.0", "The battery is terrible."),
    ("d", SD500, 5, "2021-04-05", "2.0", "Five stars!"),
    ("e", SD500, 5, "2021-05-05", "2.0", LONG),
    ("f", SD500, 5, "2021-06-05", "2.0", LONG),
    ("g", SD500, 4, "2021-07-05", "2.0", "The photos are great. The flash is \x1b very weak."),
    ("h", "Canon PowerShot SD550", 1, "2021-08-05", "2.0", "The screen is awful."),
    ("i", "Nikon D40", 1, "2021-09-05", "2.0", "I miss my Canon PowerShot SD500. The zoom is bad."),
]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    fields = ("id", "product", "rating", "date", "version", "text")
    rows = [dict(zip(fields, row, strict=True), lang="en") for row in ROWS]
    rows.append({"id": "news", "text": "Canon said that the PowerShot SD500 has a great battery."})
    with namesakes.open(tmp_path_factory.mktemp("reviews") / "index", create=True) as index:
        index.add(rows, facets=["version"], workers=1)
        yield index


def tally(summary):
    return {aspect.name: (aspect.positive, aspect.negative) for aspect in summary.aspects}


def test_synonyms_join_and_a_review_votes_once(index):
    expected = {"battery": (2, 1), "pictures": (2, 0), "flash": (0, 1)}
    assert tally(index.reviews("canon sd500")) == expected


def test_repeats_and_reviews_without_a_reason_are_reported(index):
    summary = index.reviews("canon sd500")
    assert (summary.total, summary.counted, summary.repeated, summary.without_reason) == (
        7,
        6,
        1,
        1,
    )
    assert summary.verdicts == {"positive": 5, "mixed": 0, "negative": 1}
    assert (summary.rating, summary.stars["5"]) == (4.17, 4)


def test_only_the_newest_are_read(index):
    summary = index.reviews(most=2)
    assert (summary.total, summary.counted, summary.unread) == (9, 2, 7)
    assert set(tally(summary)) == {"screen", "zoom"}


def test_a_maker_asks_which_one(index):
    summary = index.reviews("canon")
    assert [card.documents for card in summary.products] == [7, 1]
    assert summary.products_total == 2
    assert tally(index.reviews(entity=summary.products[1].id)) == {"screen": (0, 1)}


def test_a_review_that_only_mentions_the_product_has_no_vote(index):
    [product] = index.reviews("sd500").products
    assert "zoom" not in tally(index.reviews(entity=product.id))
    assert "zoom" in tally(index.reviews())


def test_a_quote_leads_to_its_review(index):
    [quote] = index.reviews("sd500", aspect="Batteries").aspects[0].cons
    text = index.document(quote.document).document.text
    assert (quote.document, quote.text) == ("c", text[quote.start : quote.end])


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"aspect": "image quality"}, {"pictures": (2, 0)}),
        ({"stars": 1}, {"battery": (0, 1)}),
        ({"until": "2020"}, {"battery": (2, 0)}),
        ({"facets": {"version": "1.0"}}, {"battery": (2, 0)}),
        (
            {"facets": {"version": "2.0"}, "polarity": "negative"},
            {"battery": (0, 1), "flash": (0, 1)},
        ),
        ({"limit": 1}, {"battery": (2, 1)}),
    ],
)
def test_filters(index, filters, expected):
    assert tally(index.reviews("sd500", **filters)) == expected


@pytest.mark.parametrize(
    ("name", "value"), [("polarity", "mixed"), ("stars", 6), ("limit", -1), ("since", "May")]
)
def test_a_bad_value_is_named(index, name, value):
    with pytest.raises(BadRequest, match=name):
        index.reviews("sd500", **{name: value})


def test_a_field_that_was_not_indexed_is_named(index):
    with pytest.raises(BadRequest, match=r"colour.*--facet"):
        index.reviews("sd500", facets={"colour": "red"})


def test_an_unknown_entity_is_not_found(index):
    with pytest.raises(NotFound):
        index.reviews(entity="nobody")


def run(index, *arguments):
    return CliRunner().invoke(command, [*arguments, "--index", index.store.location])


def test_the_command_prints_counts_and_harmless_quotes(index):
    output = run(index, "canon", "sd500").output
    assert "2 for     1 against" in output
    assert "- The battery is terrible. [c]" in output
    assert "1 without a reason" in output
    assert "very weak" in output
    assert "\x1b" not in output


def test_the_command_asks_which_one_and_says_when_nothing_matches(index):
    assert "Which one?" in run(index, "canon").output
    assert run(index, "toaster").output == "No reviews match.\n"


def test_the_command_filters_and_prints_json(index):
    summary = json.loads(run(index, "sd500", "--facet", "version=1.0", "--json").output)
    assert summary["counted"] == 2
    assert "FIELD=VALUE" in run(index, "--facet", "version").output


def test_a_preview_follows_the_query(index):
    def preview(query):
        return next(hit.snippet for hit in index.search(query).hits if hit.id == "g")

    assert preview("sd500 photos").text == "The photos are great."
    assert preview("sd500 flash").text.startswith("The flash is")
    assert (preview("sd500 flash").kind, preview("sd500 flash").polarity) == (
        "supporting",
        "negative",
    )


def test_a_model_named_in_running_text_is_the_reviewed_product(index):
    [product] = index.reviews("sd500").products
    named = {m["entity"] for row in index.export() if row["id"] == "i" for m in row["mentions"]}
    assert named == {product.id}


@pytest.mark.parametrize("column", ["business_id", "product_id", "Address"])
def test_hotels_of_one_name_stay_apart(empty_index, column):
    for number, branch in enumerate(["12 Elm St", "7 Oak Rd", "12 Elm St"]):
        row = {"id": str(number), "hotel": "Sleepy Inn", "rating": 5, column: branch}
        empty_index.add([row | {"text": f"Room {number} was clean."}])
    products = empty_index.reviews("sleepy inn").products
    assert [card.documents for card in products] == [2, 1]
    assert "7 Oak Rd" in products[1].label


def test_a_missing_index_is_an_error_and_is_not_made(tmp_path):
    result = CliRunner().invoke(command, ["--index", str(tmp_path / "typo")])
    assert isinstance(result.exception, NotFound)
    assert not (tmp_path / "typo").exists()


@pytest.mark.parametrize(
    ("name", "reviews"),
    [
        ("review-exports/amazon_2018_FASHION_5.json", 249),
        ("review-exports/amazon_2023_one_record.jsonl", 1),
        ("review-exports/amazon_product_nested.json", 181),
        ("review-exports/datafiniti_electronics.csv", 35),
        ("review-exports/google_play_scraper.csv", 481),
        ("review-exports/steam_reviews.jl", 600),
        ("shop-pages/ikea.com-4f29e8cc.html.gz", 17),
    ],
)
def test_real_files_are_summed_up_with_no_options(shared_data, empty_index, name, reviews):
    empty_index.add(shared_data / "formats" / name, workers=1)
    summary = empty_index.reviews()
    assert summary.total == reviews
    assert 3 < summary.rating <= 5
    assert summary.aspects[0].pros or summary.aspects[0].cons
    assert not [e.name for e in empty_index.store.scan_entities() if "Reviewer_" in e.name]


def test_a_summary_follows_what_another_writer_changes(tmp_path):
    review = {"id": "a", "product": SD500, "rating": 5, "text": "The battery is excellent."}
    with namesakes.open(tmp_path / "i") as writer, namesakes.open(tmp_path / "i") as reader:
        writer.add([review])
        assert tally(reader.reviews()) == tally(reader.reviews()) == {"battery": (1, 0)}
        writer.add([review | {"rating": 1, "text": "The battery is terrible."}])
        assert tally(reader.reviews()) == {"battery": (0, 1)}
        writer.remove(["a"])
        writer.add([review | {"text": "The pictures are wonderful."}])
        assert tally(reader.reviews()) == {"pictures": (1, 0)}
