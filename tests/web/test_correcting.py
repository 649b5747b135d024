from tests.samples import entities_of


def test_not_this_person_takes_the_hit_away_and_undo_brings_it_back(visit, ids):
    page = visit(q="ana ruiz", entity=ids.dentist)
    moved = page.submit("#hit-2 form", "Not this person")
    assert len(moved.hits) == 2
    assert "Moved the document" in moved.text(".notice")
    undone = moved.submit(".notice form", "Undo")
    assert undone.hits == page.hits
    assert undone.text(".notice") == "The correction was undone."


def test_a_correction_returns_to_its_place_in_the_list(client, visit):
    form = visit(q="peloton ruiz").find("#hit-2 form")
    fields = {field.attributes["name"]: field.attributes["value"] for field in form.css("input")}
    assert client.post("/corrections", data=fields).location == "/?q=peloton+ruiz&done=1#hit-2"


def test_same_as_merges_and_old_links_still_work(visit, ids):
    page = visit("/entity", id=ids.cyclist).follow("a", "Same as")
    assert page.find(".card input").attributes["value"] == ids.dentist
    merged = page.submit(".merging", ids=[ids.cyclist, ids.dentist])
    assert len(merged.hits) == 5
    assert merged.text(".masthead code") == ids.dentist  # the one with more documents
    old = visit(q="ana ruiz", entity=ids.cyclist)
    assert old.hits == merged.hits
    assert not old.follow(".chip .remove").texts(".chip")


def test_same_as_finds_someone_of_another_name(visit, ids):
    page = visit("/corrections/same", id=ids.cyclist).submit("form.line", q="vera qu")
    assert page.texts(".card .facts") == ["1 document"]
    assert "Vera Quill" in page.text(".card")


def test_one_document_can_be_given_to_the_right_namesake(visit, index, ids):
    page = visit("/document", id="dentist-2", entity=ids.dentist)
    page.follow("a", "Pick the right one").submit(".card form", "This one")
    assert entities_of(index)["dentist-2"] == ids.cyclist
    assert entities_of(index)["dentist-1"] == ids.dentist


def test_a_new_label_shows_on_the_cards_and_in_the_log(visit, ids):
    visit("/entity", id=ids.cyclist).submit("form", "Save", label="Queen of the hills")
    assert "Queen of the hills" in visit(q="ana ruiz").texts(".card .label")
    assert ids.cyclist in visit("/corrections").follow(".log a", "Queen of the hills").url
    assert not visit("/corrections").submit(".log form").texts(".log li")
    assert "Queen of the hills" not in visit(q="ana ruiz").text()


def test_undo_is_at_hand_when_a_correction_removes_the_page_it_was_made_on(visit, ids):
    page = visit("/entity", id=ids.quill)
    gone = page.submit("form", "Not a name", status=404, next=f"/entity?id={ids.quill}")
    assert gone.submit(".notice form", "Undo").text("h1") == "Vera Quill"


def test_a_confirmed_doubt_leaves_the_queue(visit, index):
    page = visit("/corrections/queue")
    assert "Movistar names its riders" in page.text(".panel")
    page.submit("form", "Yes")
    assert [one.kind for one in index.corrections()] == ["confirmed"]
    assert all(doubt.decision.confidence > 0.01 for doubt in index.doubtful())


def test_a_doubt_can_go_to_a_namesake(visit, index, ids):
    visit("/corrections/queue").submit(".card form", "This one")
    assert entities_of(index)["cyclist-2"] == ids.dentist
