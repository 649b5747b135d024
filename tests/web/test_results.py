import pytest

DENTIST = {"dentist-1", "dentist-2", "meeting"}
CYCLIST = {"cyclist-1", "cyclist-2"}


def test_an_ambiguous_name_asks_which_one(visit):
    page = visit(q="ruiz, ana")
    assert page.text(".which h2") == "Which Ana Ruiz?"
    assert page.texts(".card .facts") == ["3 documents · 2019–2021", "2 documents · 2020"]
    assert "dentist" in page.text(".card .label").lower()
    assert page.text(".card .terms")


def test_a_card_limits_the_hits_and_its_chip_undoes_that(visit):
    chosen = visit(q="ana ruiz").follow("a.card", "2 documents")
    assert chosen.hits == CYCLIST
    assert not chosen.texts(".which")
    assert chosen.follow(".chip .remove").hits == DENTIST | CYCLIST | {"unmarked"}


def test_a_namesake_is_one_click_from_the_chosen(visit, ids):
    assert visit(q="ana ruiz", entity=ids.cyclist).follow(".chosen .rows a").hits == DENTIST


def test_a_hit_says_whom_it_is_about_with_date_and_source(visit, ids):
    hit = visit(q="ana ruiz").find(".hit", "Our dental team")
    assert hit.css_first(".tag").attributes["href"] == f"/entity?id={ids.dentist}"
    assert hit.css_first("time").text() == "4 Mar 2019"
    assert hit.css_first(".origin a").attributes["href"] == "https://clinic.example/dentist-1"


def test_a_source_without_a_url_is_named_without_its_folder(visit):
    assert visit(q="zebra").text(".hit .origin") == "papers.jsonl"


def test_an_automatic_choice_says_so_and_one_click_undoes_it(visit):
    page = visit(q="ana ruiz peloton")
    assert "Chosen for you" in page.text(".chips")
    undone = page.follow(".chip .remove")
    assert not undone.texts(".chip")
    assert undone.text(".which h2") == "Which Ana Ruiz?"


def test_the_long_tail_folds_away_and_can_be_filtered(visit):
    page = visit(q="john smith")
    assert len(page.texts(".which > .cards .card")) == 3
    assert page.text(".tail summary") == "6 more, in one document each"
    assert len(page.texts(".tail:not([open]) .card")) == 6
    filtered = page.submit(".tail form", which="tail")
    assert len(filtered.texts(".card")) == 1
    assert filtered.follow(".tail[open] a.card").hits == {"smith-tailor"}


def test_two_names_can_each_be_chosen(visit, ids):
    page = visit(q="ana ruiz john smith", choose=0)
    assert page.texts(".which h2") == ["Which Ana Ruiz?", "Which John Smith?"]
    both = page.follow("a.card", "dentist").follow(f"a.card[href*='{ids.smith}']")
    assert len(both.texts(".chip")) == 2
    assert both.hits == {"meeting"}


def test_unassigned_documents_are_counted_and_linked(visit, ids):
    page = visit(q="ana ruiz", entity=ids.cyclist)
    assert page.follow(".aside a", "1 document holds the name").hits == {"unmarked"}


def test_near_duplicates_fold_under_one_hit(visit):
    page = visit(q="lighthouse")
    assert len(page.hits) == 1
    assert page.text(".copies summary") == "1 near-duplicate"


def test_adding_a_word_keeps_the_choice_and_another_name_drops_it(visit, ids):
    page = visit(entity=ids.dentist)
    assert page.find(".search [name=q]").attributes["value"] == "Ana Ruiz"
    assert f"entity={ids.dentist}" in page.submit(".search", q="Ana Ruiz peloton").url
    assert "entity" not in page.submit(".search", q="john smith").url


def test_a_suggestion_replaces_the_choice_for_its_own_name_only(visit, ids):
    page = visit(q="ana ruiz john smith", entity=ids.cyclist, keep=[ids.dentist, ids.smith])
    assert page.url.endswith(f"&entity={ids.cyclist}&entity={ids.smith}")


@pytest.mark.parametrize(
    ("query", "menu", "option", "hits"),
    [
        ("ana ruiz", "Date", "2020", CYCLIST),
        ("ana ruiz", "Site", "velo.example", CYCLIST),
        ("harbour", "Language", "Dutch", {"dutch"}),
        ("lumora", "Stars", "1 star", {"review-3"}),
        ("zebra", "Type", "People", {"a/b?c#d&e"}),
    ],
)
def test_a_filter_narrows_and_can_be_lifted(visit, query, menu, option, hits):
    page = visit(q=query)
    narrowed = visit(q=query, type="person") if menu == "Type" else page.follow(".menu a", option)
    assert narrowed.hits == hits
    assert narrowed.text(".menu.set summary") == f"{menu}: {option}"
    assert narrowed.follow(".menu.set a", "Any").hits == page.hits


def test_the_profession_filter_narrows_the_namesakes(visit):
    assert visit(q="ana ruiz").follow(".menu a", "cyclist").hits == CYCLIST


def test_a_range_of_dates_can_be_typed(visit):
    page = visit(q="ana ruiz").submit("form.dates", since="2020-08", until="2021")
    assert page.hits == {"cyclist-2", "dentist-2"}


def test_pages_neither_overlap_nor_skip(visit):
    first = visit(q="john smith", limit=6)
    second = first.follow(".pages a", "Next")
    assert (len(first.hits), len(second.hits), len(first.hits | second.hits)) == (6, 3, 9)
    assert second.follow(".pages a", "Previous").hits == first.hits


def test_a_page_past_the_end_leads_back(visit):
    assert visit(q="lumora", page=9).follow(".empty a", "first page").hits


def test_a_misspelt_name_gets_a_suggestion(visit):
    assert visit(q="vera quil").follow(".meant a", "Vera Quill").hits == {"a/b?c#d&e"}


def test_an_empty_result_says_why_and_offers_a_way_on(visit):
    page = visit(q="lighthouse xylophone")
    assert "No document holds “xylophone”" in page.text(".empty")
    assert page.follow(".empty a", "any of these words").hits
    assert visit(q="zebra", since="2030").follow(".empty a", "without the date filter").hits


def test_no_card_is_offered_that_would_find_nothing(visit):
    page = visit(q='ana ruiz "xylophone"')
    assert not page.texts(".card")
    assert page.follow(".empty a", "Ana Ruiz alone").texts(".card")


def test_a_review_shows_its_reason_with_stars_and_a_sign(visit):
    hit = visit(q="lumora").find(".hit", "dies within an hour")
    assert "It came in a box" not in hit.text()
    assert hit.css_first(".stars").attributes["aria-label"] == "1 out of 5 stars"
    assert hit.css_first(".sign").text() == "−"


def test_a_bar_of_the_chart_filters_and_shows_the_sentences(visit):
    page = visit(q="lumora")
    assert "screen 0 against, 2 for" in page.texts("a.bar")
    narrowed = page.follow("a.bar", "battery")
    assert narrowed.hits == {"review-1", "review-3"}
    assert narrowed.texts(".quotes li") == [
        "+The battery life is excellent and lasts all week.",
        "−The battery is terrible and dies within an hour.",
    ]
    assert narrowed.follow("a.bar[aria-current]").hits == page.hits


def test_the_chart_for_mere_words_reads_the_newest_reviews_and_says_so(visit, monkeypatch):
    monkeypatch.setattr("namesakes.web.pages.reviews._READ_FOR_WORDS", 1)
    assert "1 older review is not counted" in visit(q="screen").text(".reviews")
    assert visit(q="lumora z5").text(".reviews h2") == "What 4 reviews say"


def test_a_stray_review_gets_no_chart(visit):
    assert not visit(order="newest").texts(".reviews")
