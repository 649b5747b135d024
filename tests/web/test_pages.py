import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup
from selectolax.lexbor import LexborHTMLParser

from namesakes.plugin.server import create_app
from namesakes.web.access import Access
from namesakes.web.marking import Mark, marked
from namesakes.web.pages import document, download
from tests import samples
from tests.web.reading import Page


def test_no_link_leads_to_an_error(client, visit, urls):
    links = {
        node.attributes.get("href") or node.attributes["src"]
        for url in urls
        for node in visit(url).html.css("[href^='/'], [src]")
    }
    assert len(links) > 100
    assert [link for link in links if client.get(link, buffered=True).status_code != 200] == []


def test_an_empty_collection_says_how_to_fill_it(empty_index):
    client = create_app(empty_index, Access()).test_client()
    for url in ("/", "/browse"):
        assert "namesakes index" in Page(client, url).text()
    assert "Nothing to check" in Page(client, "/corrections/queue").text()


def test_the_start_page_offers_the_given_queries(index):
    suggestions = [{"query": "lumora battery", "shows": "Reviews"}]
    page = Page(create_app(index, Access(), suggestions).test_client())
    assert page.follow("a.card", "Reviews").hits == {"review-1", "review-3"}


def test_browsing_lists_shared_names_and_the_most_mentioned(visit):
    page = visit("/browse")
    assert page.texts(".card .label") == ["John Smith", "Ana Ruiz"]
    assert page.follow(".rows a", "Lumora Z5").text("h1") == "Lumora Z5"


def test_an_entity_page_gives_the_profile(visit, ids):
    page = visit("/entity", id=ids.cyclist)
    assert {"Spellings", "profession", "Topics"} <= set(page.texts("dt"))
    assert page.hits == {"cyclist-1", "cyclist-2"}
    assert page.follow(".timeline a[title^='Sep 2020']").hits == {"cyclist-2"}
    assert ids.dentist in page.follow("aside .rows a").url


def test_a_line_of_the_picture_leads_to_the_shared_documents(visit, ids):
    page = visit("/entity", id=ids.dentist)
    assert page.follow(f".related svg a[href*='{ids.smith}']").hits == {"meeting"}


def test_an_entity_of_a_knowledge_base_links_to_it(empty_index, tmp_path):
    entries = tmp_path / "people.csv"
    entries.write_text(
        "id,name,type,description,url\n"
        "https://kb.example/7,Ana Ruiz,person,dentist at the Harbour Dental Clinic in Valencia,"
        "https://kb.example/ruiz\n"
    )
    empty_index.add(samples.DENTIST, kb=entries)
    page = Page(create_app(empty_index, Access()).test_client(), q="ana ruiz").follow(".tag")
    assert page.find("a", "knowledge base").attributes["href"] == "https://kb.example/ruiz"


def test_a_document_links_its_names_marks_the_context_and_says_why(visit, index, ids):
    page = visit(q="ana ruiz").follow(".hit h3 a", "Late attack")
    assert page.text(".text") == samples.CYCLIST[0]["text"]
    assert page.texts(".text .mention.chosen") == ["Ana Ruiz", "Ruiz"]
    assert page.text(".text mark.context").startswith("Spanish cyclist Ana Ruiz won")
    assert ids.cyclist in page.follow(".text .mention", "Ana Ruiz").url
    for decision in index.document("cyclist-1").decisions:
        assert decision.reason.lower() in page.text().lower()


def test_a_review_has_its_supporting_sentence_marked(visit):
    marks = visit("/document", id="review-3").texts("mark.opinion.negative")
    assert marks == ["The battery is terrible and dies within an hour."]


def test_a_long_text_comes_in_parts_and_opens_at_the_chosen_name(visit, index, monkeypatch):
    monkeypatch.setattr(document, "PART", 100)
    text = "Nothing happened that day. " * 10 + "Then Olga Brandt came."
    index.add([samples.marked("long", text, "Olga Brandt")])
    assert "Olga Brandt" in visit(q="olga brandt").follow(".hit h3 a").text(".text")
    parts = [visit("/document", id="long", part=part).text(".text") for part in (1, 2, 3)]
    assert " ".join(parts) == text


@pytest.mark.parametrize("url", ["/document?id=gone", "/entity?id=gone", "/elsewhere"])
def test_what_does_not_exist_gets_a_page_that_says_so(visit, url):
    assert visit(url, 404).text("h1") == "Not found"


def test_a_download_holds_every_page_of_the_list(client, visit, monkeypatch):
    monkeypatch.setattr(download, "_BATCH", 4)
    page = visit(q="john smith", limit=3, page=2)
    table = client.get(page.find(".menu a", "CSV").attributes["href"])
    rows = list(csv.DictReader(io.StringIO(table.data.decode("utf-8-sig"))))
    hits = client.get(page.find(".menu a", "JSON").attributes["href"]).json["hits"]
    assert table.headers["Content-Disposition"] == "attachment; filename=results.csv"
    assert [row["id"] for row in rows] == [hit["id"] for hit in hits]
    assert len({row["id"] for row in rows}) == 9


@given(st.text("ab <&>\"'", max_size=12), st.lists(st.tuples(*[st.integers(0, 12)] * 2)))
def test_overlapping_marks_each_cover_their_own_text(text, spans):
    marks = [
        Mark(*span, Markup(f'<span class="m{number}">'), Markup("</span>"))
        for number, span in enumerate(spans)
    ]
    html = LexborHTMLParser(f"<div>{marked(text, marks)}</div>")
    assert html.css_first("div").text() == text
    for number, (start, end) in enumerate(spans):
        assert "".join(node.text() for node in html.css(f".m{number}")) == text[start:end]
