import json

import pytest

STORY = (
    "<p>The council met on Monday to discuss the new bridge over the river, which opens in May.</p>"
    * 6
)
TABLE = "<table><tr><td>1</td><td><p><a href='/r'>Ana Ruiz</a></p></td><td>2:41</td></tr></table>"
STAFF = "<ul><li><a href='/a'>Ana Ruiz</a></li><li><a href='/b'>Bo de Vries</a></li></ul>"
CARDS = "".join(f"<div class='bio'><h3>{n}</h3><p>Editor</p></div>" for n in ("Ana Ruiz", "Bo Li"))
FURNITURE = """
<nav><a href="/m">Angela Merkel</a></nav><div id="cookieBar">Acme Corp tracks you</div>
<div><a href="/">Home</a><br><a href="/a">About Us</a><br><a href="/w">World Affairs</a></div>
<div>We use cookies from Acme Corp.</div><script>var a = "Acme Corp"</script>
<footer>Acme Corp</footer>"""


def test_layout_of_text(read):
    page = f"<h2>Head</h2><p>One\n<b>line</b>&nbsp;here<br>Next</p><div>a</div><div>b2</div>{TABLE}"
    assert read("a.html", page).each("text") == [
        "Head\n\nOne line here\nNext\n\na\nb2\n\n1\tAna Ruiz\t2:41"
    ]


@pytest.mark.parametrize("wrapper", ["div", "main", "article"])
@pytest.mark.parametrize("people", [TABLE, STAFF, CARDS])
@pytest.mark.parametrize("story", ["", STORY], ids=["alone", "beside a story"])
def test_people_stay_and_furniture_goes(read, wrapper, people, story):
    page = f"<body>{FURNITURE}<{wrapper}><div>{story}</div><div>{people}</div></{wrapper}>"
    (text,) = read("a.html", page).each("text")
    assert "Ana Ruiz" in text
    assert [word for word in ("Merkel", "Acme", "About", "Affairs") if word in text] == []


def test_neighbouring_spans_do_not_glue_names(read):
    page = "<p><span>Ana Mc<b>Coy</b></span><span>Editor</span>"
    assert read("a.html", page).each("text") == ["Ana McCoy\nEditor"]


def test_a_page_wrapped_in_what_sounds_like_furniture(read):
    assert (
        "council"
        in read("a.html", f"<form class='main-nav-layout'>{STORY}</form>").documents[0].text
    )


def test_title_date_and_byline(read):
    head = """<title>Bridge opens | Daily</title><meta name="author" content="Bo Li">
    <meta property="article:published_time" content="2019-03-04T10:00Z">
    <link rel="canonical" href="https://daily.example/bridge">"""
    aside = "<aside><p>Read more about something else altogether</p></aside>"
    (page,) = read(
        "a.html", f"{head}<article><h1>Bridge opens</h1>{STORY}</article>{aside}"
    ).documents
    assert (page.title, page.date, page.meta) == ("Bridge opens", "2019-03-04", {"byline": "Bo Li"})
    assert page.url == "https://daily.example/bridge"
    assert page.text.startswith("By Bo Li\n\nThe council") and page.text.endswith("May.")


@pytest.mark.parametrize(
    ("declared", "actual", "words"),
    [
        ("utf-8", "cp1252", "Zoë’s café"),
        ("iso-8859-1", "utf-8", "Zoë’s café"),
        ("windows-1250", "cp1250", "Wałęsa"),
        ("hex", "utf-16", "Zoë"),
    ],
)
def test_encodings(read, declared, actual, words):
    page = f"<html><meta charset='{declared}'><p>{words}</p>".encode(actual)
    assert read("a.html", page).each("text") == [words]


def test_linked_data_reviews_are_documents_without_their_writers(read):
    rating = {"ratingValue": "8", "bestRating": 10}
    review = {
        "@type": "Review",
        "author": {"name": "Bo Li"},
        "reviewBody": "Boils fast",
        "reviewRating": rating,
    }
    data = json.dumps({"@type": "Product", "name": "Kettle", "review": [review, review]})
    shown = "<p>Steel kettle</p><div>By Bo Li</div><div>Boils fast</div>"
    page, found = read(
        "a.html", f'<script type="application/ld+json">{data}</script>{shown}'
    ).documents
    assert page.text == "Steel kettle"
    assert (found.product, found.rating, found.text, found.is_review) == (
        "Kettle",
        4,
        "Boils fast",
        True,
    )
    assert found.id.startswith(page.id + "#review-")


def test_microdata_reviews(read):
    page = """<div itemscope itemtype="http://schema.org/Product"><h1 itemprop="name">Kettle</h1>
    <div itemprop="review" itemscope itemtype="http://schema.org/Review">
    <b itemprop="author">Bo Li</b><meta itemprop="ratingValue" content="2">
    <p itemprop="reviewBody">Too <i>loud</i></p></div></div>"""
    found = read("a.html", page).documents
    assert [(d.product, d.rating, d.text) for d in found] == [
        (None, None, "Kettle"),
        ("Kettle", 2, "Too loud"),
    ]


def test_pages_that_hold_nothing(read):
    assert read("a.html", "<html><script>go()</script>").skipped == ["empty page"]
    assert read("b.html", '<meta http-equiv="refresh" content="0; url=/b">').skipped == ["redirect"]


def test_nesting(read):
    assert read("a.html", "<div>" * 3000 + "Deep").each("text") == ["Deep"]
    assert "nested deeper" in read("b.html", "<div>" * 100_000).problems[0][1]
