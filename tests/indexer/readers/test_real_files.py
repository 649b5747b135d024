"""Files as their makers wrote them."""

import json
from statistics import fmean

import pytest

from benchmarks.pages import main_text_scores


def index_of(folder):
    return map(json.loads, (folder / "index.jsonl").read_text(encoding="utf-8").splitlines())


def test_crawls(shared_data, read_path):
    for path in (shared_data / "formats" / "warc").iterdir():
        found = read_path(path)
        assert not found.problems, path
        assert bool(found.documents) != (".wat" in path.name), path
        assert all(
            d.id == d.url and d.url.startswith("http") and d.captured for d in found.documents
        )


@pytest.mark.parametrize(
    ("name", "count", "product", "rating", "date"),
    [
        ("amazon_2018_FASHION_5.json", 249, "B000K2PJ4K", 5, "2015-09-04"),
        ("amazon_2023_one_record.jsonl", 1, "B00YQ6X8EO", 5, "2020-05-05"),
        ("amazon_product_nested.json", 181, "Canon", 5, "2005-10-06"),
        ("datafiniti_electronics.csv", 35, "Microsoft", 5, "2015-12-04"),
        ("google_play_scraper.csv", 481, "None", 2, "2020-05-17"),
        ("steam_reviews.jl", 600, "570", 5, None),
    ],
)
def test_review_exports(shared_data, read_path, name, count, product, rating, date):
    found = read_path(shared_data / "formats" / "review-exports" / name)
    first = found.documents[0]
    assert (len(set(found.each("id"))), found.problems) == (count, [])
    assert (str(first.product).split()[0], first.rating, first.date) == (product, rating, date)
    assert all(d.is_review and "Reviewer_" not in d.content for d in found.documents)


def test_shop_pages(shared_data, read_path):
    folder = shared_data / "formats" / "shop-pages"
    for page in index_of(folder):
        shop, *reviews = read_path(folder / page["file"]).documents
        assert [r.meta for r in reviews if r.meta and r.meta["author"] in shop.text] == []
        assert len(reviews) >= page["reviewBody_marks"], page
        assert all(0 < len(review.product) < 100 for review in reviews), page


def test_encodings(shared_data, read_path):
    folder = shared_data / "formats" / "encodings"
    for page in index_of(folder):
        (content,) = read_path(folder / page["file"]).each("content")
        assert [words for words in page["with"] if words not in content] == []


def test_main_text(shared_data):
    precision, recall = map(fmean, zip(*main_text_scores(shared_data).values(), strict=True))
    assert precision > 0.92 and recall > 0.98
