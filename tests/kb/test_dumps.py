import bz2
import gzip
import json

import pytest

from namesakes.errors import NotFound
from namesakes.kb import KnowledgeBase, link_number
from namesakes.kb.building import build
from namesakes.kb.dumps import loading, mediawiki
from namesakes.kb.dumps.wikitext import parse

PAGES = {
    "Mercury (planet)": "{{Short description|First planet}}'''Mercury''' is a small planet.",
    "Freddie Mercury": "{{Infobox person|birth_date=1946|band=[[queen (band)|Queen]]}}"
    "[[File:F.jpg|thumb|On stage]]'''Freddie Mercury''' ({{IPA|x}}; 1946&ndash;1991) was a British "
    "singer who led a band.<ref>[[Cited]]</ref>\n==Life==\nMore.[[Category:Singers]][[nl:Freddie]]",
    "Queen (band)": "Queen is a band with [[Freddie Mercury|Mercury]] and [[Bulsara|Mercury]].",
    "Venus": "Venus lies beyond [[Mercury_(planet)|Mercury]]. See [[Queen (band)#Songs|a song]].",
    "Thermometer": "It holds mercury.",
    "Bulsara": "#REDIRECT [[Freddie Mercury]]",
    "Roger Taylor": "#REDIRECT [[Queen (band)#Members]]",
    "Hermes": "* ''[[Mercury (planet)]]'', its Greek name\n* A song by [[Queen (band)]]{{dab}}",
    "Talk:Venus": "[[Venus|chatter]]",
}
FREDDIE = "enwiki:Freddie_Mercury"


def meanings(kb, key):
    found = kb.meanings(key)
    return {one.id: one.count for one in found.candidates} if found else {}


@pytest.fixture
def wiki(built, wiki_xml):
    return built({"wiki.xml": wiki_xml(PAGES)})[0]


def test_an_article_gives_an_entry(wiki):
    entry = wiki.entries([FREDDIE])[FREDDIE]
    assert (entry.name, entry.type, entry.description) == (
        "Freddie Mercury",
        "person",
        "British singer",
    )
    assert entry.text == "Freddie Mercury (1946–1991) was a British singer who led a band."
    assert entry.url == "https://en.wikipedia.org/wiki/Freddie_Mercury"
    assert (entry.links, entry.categories) == (["enwiki:Queen_(band)"], ["Singers"])
    assert entry.keyphrases["Singers"] > entry.keyphrases["Queen"] > 0


def test_only_articles_are_entries(wiki):
    assert [entry.name for entry in wiki.scan()] == [
        "Freddie Mercury",
        "Mercury",
        "Queen",
        "Thermometer",
        "Venus",
    ]
    assert next(e for e in wiki.scan() if e.name == "Mercury").description == "First planet"


def test_anchors_are_counted_through_redirects(wiki):
    assert meanings(wiki, "mercury") == {FREDDIE: 2, "enwiki:Mercury_(planet)": 2}
    assert list(wiki.in_links([FREDDIE])[FREDDIE]) == [link_number("enwiki:Queen_(band)")]


def test_link_probability_is_linking_pages_over_holding_pages(wiki):
    assert wiki.meanings("mercury").link_probability == 3 / 5


def test_redirects_and_disambiguation_pages_give_aliases(wiki):
    assert list(meanings(wiki, "bulsara")) == [FREDDIE]
    assert list(meanings(wiki, "hermes")) == ["enwiki:Mercury_(planet)"]
    assert not any(map(wiki.meanings, ["roger taylor", "a song", "chatter"]))


def test_a_links_trail_is_part_of_its_anchor():
    parsed = parse("''[[bus]]es'' in\n{|\n|[[Oslo]]\n|}", {"file"}, {"category"})
    assert [link.anchor for link in parsed.links] == ["buses", "Oslo"]
    assert parsed.text.split() == ["buses", "in"]


def test_wikidata_is_joined_by_sitelink(built, wiki_xml, wikidata_item):
    items = [
        wikidata_item("Q1", "F. Mercury", "Freddie Mercury", ["Fred"], "mul", ["Q36180"], P31="Q5",
                      P106="Q2 Q177220 Q36180 Q999", P27="Q145"),
        wikidata_item("Q2", "showman", P279="Q3"),
        wikidata_item("Q4", "Hermes", "Hermes", P31="Q4167410"),
    ]  # fmt: skip
    dump = "[\n" + ",\n".join(items) + "\n]\n"
    kb, report = built({"a.json.gz": gzip.compress(dump.encode()), "wiki.xml": wiki_xml(PAGES)})
    found = kb.entries(["Q1", "Q2", "Q4", FREDDIE, "enwiki:Queen_(band)"])
    assert (list(found), report.problems) == (["Q1", "Q2", "enwiki:Queen_(band)"], [])
    assert found["Q1"].properties == {
        "profession": ["showman", "singer"],
        "nationality": ["British"],
    }
    assert found["Q1"].text.startswith("Freddie Mercury")
    assert found["enwiki:Queen_(band)"].links == ["Q1"]
    assert [list(meanings(kb, key)) for key in ("fred", "bulsara", "f mercury")] == [["Q1"]] * 3


@pytest.mark.parametrize("shape", ["{}", "[{}]", '{{"entities":{{"Q1":{}}}}}'])
@pytest.mark.parametrize("indent", [None, 2])
def test_one_items_download_is_read(built, wikidata_item, shape, indent):
    text = json.dumps(json.loads(shape.format(wikidata_item("Q1", "Ann"))), indent=indent)
    assert [entry.name for entry in built({"q.json": text})[0].scan()] == ["Ann"]


def test_a_bad_item_costs_its_line(built, wikidata_item):
    lines = [wikidata_item("Q1", "Ann"), '{"id": "Q2", "lab', wikidata_item("Q3", "Bo")]
    kb, report = built({"items.json": "\n".join(lines)})
    assert (kb.size, [problem.position for problem in report.problems]) == (2, ["line 2"])


@pytest.mark.parametrize(
    ("spoiled", "cause"),
    [
        ("It <holds", "not well-formed"),
        ("&boom;", "undefined entity"),
        ("{{a|" * 20_000, "never closed"),
        ("It holds</text></revision>\n<page><title>T</title><revision><text>", "cut off"),
    ],
    ids=lambda text: text[:12],
)
def test_a_bad_page_costs_itself_and_entities_are_not_expanded(built, wiki_xml, spoiled, cause):
    doctype = '<!DOCTYPE mediawiki [<!ENTITY boom "expanded">]>\n'
    kb, report = built({"wiki.xml": doctype + wiki_xml(PAGES).replace("It holds", spoiled)})
    (problem,) = report.problems
    assert problem.position == "page 5 (Thermometer)"
    assert cause in problem.cause
    assert list(meanings(kb, "bulsara")) == [FREDDIE]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_good_part_of_a_truncated_dump_is_kept(built, wiki_xml, pack):
    kb, report = built({"wiki": pack(wiki_xml(PAGES).encode())[:-40]})
    assert kb.size == 5
    assert ["cut" in problem.cause for problem in report.problems] == [True]


def test_layout_encoding_and_compression_do_not_matter(built, wiki_xml, wiki):
    xml = wiki_xml(PAGES)
    forms = [
        bz2.compress(xml.encode("utf-16")),
        xml.replace("\n", "\r\n"),
        xml.replace(">\n<", "><"),
    ]
    for number, form in enumerate(forms):
        kb, report = built({f"form{number}": form}, out=f"kb{number}")
        assert (kb.fingerprint, report.problems) == (wiki.fingerprint, [])


@pytest.mark.parametrize("stop_at", range(2, 28, 3))
def test_an_interrupted_build_resumes_to_the_same_result(tmp_path, wiki_xml, monkeypatch, stop_at):
    source = tmp_path / "wiki.xml"
    source.write_text(wiki_xml({"Bad": "BAD", **PAGES}).replace("BAD", "<"))
    whole = build([source], tmp_path / "whole")
    monkeypatch.setattr(loading, "CHECKPOINT", 1)
    read, read_page, calls = [], mediawiki.read_page, []
    monkeypatch.setattr(mediawiki, "read_page", lambda *page: read.append(1) or read_page(*page))

    def interrupt(*step):
        calls.append(step)
        if len(calls) == stop_at:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build([source], tmp_path / "kb", progress=interrupt)
    with pytest.raises(NotFound, match="half built"):
        KnowledgeBase.open(tmp_path / "kb")
    report = build([source], tmp_path / "kb")
    assert (report.resumed, report.problems, len(read)) == (True, whole.problems, len(PAGES) + 1)
    with (
        KnowledgeBase.open(tmp_path / "kb") as one,
        KnowledgeBase.open(tmp_path / "whole") as other,
    ):
        assert one.fingerprint == other.fingerprint


def test_work_on_a_source_that_has_changed_is_thrown_away(built, wiki_xml):
    def interrupt(step, *_):
        if step == "Writing entries":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        built({"wiki.xml": wiki_xml(PAGES)}, progress=interrupt)
    kb, report = built({"wiki.xml": wiki_xml({"Mars": "A planet."})})
    assert ([entry.name for entry in kb.scan()], report.resumed) == (["Mars"], False)


@pytest.mark.parametrize(
    ("pattern", "size", "name", "type", "description"),
    [
        ("bgwiki*", 1, "григориански календар", None, ""),
        ("enwiki-latest*", 98, "albert einstein", "person", "German-born theoretical physicist"),
        ("enwiki-table*", 5, "economy of estonia", None, "advanced economy"),
        ("nlwiki*", 19, "groen", "organization", "Vlaamse, progressieve en groene"),
        ("sample_wikidata*", 100, "acf fiorentina", "organization", ""),
        ("wd_Q42*", 1, "douglas noel adams", "person", "author and humorist"),
        ("wikibase*", 49, "boeing 747", "product", "airliner family"),
    ],
)
def test_real_dumps(shared_data, tmp_path, pattern, size, name, type, description):
    report = build(list((shared_data / "formats" / "dumps").glob(pattern)), tmp_path)
    assert (report.entries, report.problems) == (size, [])
    with KnowledgeBase.open(tmp_path) as kb:
        (entry,) = kb.entries(meanings(kb, name)).values()
    assert entry.type == type
    assert entry.description.startswith(description)
