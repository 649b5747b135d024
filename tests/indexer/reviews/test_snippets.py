import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.reviews import accuracy, load
from namesakes.errors import BadRequest
from namesakes.indexer.annotation.annotator import tag_documents
from namesakes.indexer.reviews import METHODS, annotate_reviews, choose_snippets
from namesakes.indexer.reviews.key_phrases import Counts
from namesakes.indexer.reviews.votes import Judged, Side
from namesakes.indexer.reviews.weights import load_voter
from namesakes.records import Document, Record


def annotated(documents):
    reviews = annotate_reviews(documents, tag_documents(documents))
    return [Record(d, "", d.lang, review=r) for d, r in zip(documents, reviews, strict=True)]


def judge(text, rating=None, lang="en", method="learned", **fields):
    records = annotated([Document("r", text, rating=rating, lang=lang, **fields)])
    choose_snippets(records, lambda keys: {}, method)
    return records[0].review


def quoted(text, snippet):
    return snippet and text[snippet.start : snippet.end]


def votes(review):
    return {(aspect, o.polarity) for o in review.opinions for aspect in o.aspects}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("text", "rating"),
    [("Five stars!", 5), ("Great camera. Love it!!! :)", 5), ("Terrible. Do not buy.", 1), ("", 4)],
)
def test_a_bare_verdict_gives_no_snippet(text, rating, method):
    review = judge(text, rating, method=method)
    assert (review.snippet, review.opinions) == (None, [])


def test_the_reason_beats_the_verdict_and_offsets_skip_the_title():
    text = "I bought it in May. Best camera ever!The battery life is excellent.<br>Buy it."
    review = judge(text, 5, title="Superb zoom", product="Acme X100 Camera")
    assert quoted(text, review.snippet) == "The battery life is excellent."
    assert (review.snippet.polarity, review.snippet.aspects) == ("positive", ["battery"])
    assert (review.counter_snippet, review.notes) == (None, b"")


def test_the_snippet_has_the_polarity_of_the_stars():
    text = "The zoom is superb. The flash is very weak."
    assert quoted(text, judge(text, 5).snippet) == "The zoom is superb."
    assert quoted(text, judge(text, 1).snippet) == "The flash is very weak."


def test_a_reason_needs_no_noun():
    text = "I have owned it for a month. It keeps freezing and will not turn on. So sad."
    assert quoted(text, judge(text, 1).snippet) == "It keeps freezing and will not turn on."


def test_a_short_reason_beats_a_story_full_of_nouns():
    text = (
        "It has something to do with the lens because the manual says so and when I called tech "
        "support the guy talked about the battery and the memory card. The pictures are blurry."
    )
    assert quoted(text, judge(text, 2).snippet) == "The pictures are blurry."


def test_a_heading_is_not_quoted():
    text = "Pros: the bed was very comfortable."
    assert quoted(text, judge(text, 5).snippet) == "the bed was very comfortable."


@pytest.mark.parametrize(
    ("text", "pro", "con"),
    [
        (
            "The staff were lovely. The room was dirty.",
            "The staff were lovely.",
            "The room was dirty.",
        ),
        (
            "The staff were lovely, but the room was dirty.",
            "The staff were lovely",
            "the room was dirty.",
        ),
    ],
)
def test_three_stars_show_a_pro_and_a_con(text, pro, con):
    review = judge(text, 3)
    shown = {s.polarity: quoted(text, s) for s in (review.snippet, review.counter_snippet)}
    assert (review.polarity, shown) == ("mixed", {"positive": pro, "negative": con})


@pytest.mark.parametrize("rating", [None, 2, 5])
@pytest.mark.parametrize(
    "text",
    [
        "The pictures are sharp but the battery is terrible.",
        "Nice pictures, useful functions, poor battery",
    ],
)
def test_each_aspect_gets_the_polarity_of_its_clause(text, rating):
    cast = votes(judge(text, rating))
    assert {("pictures", "positive"), ("battery", "negative")} <= cast
    assert not {("pictures", "negative"), ("battery", "positive")} & cast


@pytest.mark.parametrize(
    ("text", "aspect"),
    [
        ("The quality of the pictures is poor.", "pictures"),
        ("The internet service is very poor.", "wifi"),
        ("The memory card is too small.", "memory card"),
        ("It is too heavy.", "size"),
        ("It does not work.", "reliability"),
        ("It stopped working after a week.", "reliability"),
        ("The BATTERY is terrible.", "battery"),
    ],
)
def test_a_complaint_goes_to_its_own_aspect(text, aspect):
    assert votes(judge(text, 1)) == {(aspect, "negative")}


def test_a_complaint_about_another_model_is_no_preview():
    text = "The focus of my D80 was terrible. The flash is too weak."
    assert quoted(text, judge(text, 2, product="Nikon D90").snippet) == "The flash is too weak."


def test_a_product_known_only_by_its_id_is_no_aspect():
    texts = ["I love these shoes."] * 3 + ["The shoes are excellent and the laces are strong."]
    records = annotated([Document("r", t, product="B001", rating=5, lang="en") for t in texts])
    choose_snippets(records, lambda keys: {}, "learned")
    assert votes(records[-1].review) == {("lace", "positive")}


def test_the_vote_weights_are_in_the_order_of_their_features():
    assert (tuple(load_voter().judged), tuple(load_voter().side)) == (Judged._fields, Side._fields)


def test_the_product_is_no_aspect_of_itself():
    review = judge(
        "This blender is excellent and the blades are very sharp.", 5, product="Acme Blender"
    )
    assert votes(review) == {("blade", "positive")}


@pytest.mark.parametrize(
    ("text", "lang", "polarity", "aspect"),
    [
        ("We came on Monday. The staff were rude. Never again.", "en", "negative", "staff"),
        ("We came on Monday. The staff were very friendly.", "en", "positive", "staff"),
        ("We kwamen maandag. Het personeel was erg onvriendelijk.", "nl", "negative", "bediening"),
        ("We kwamen maandag. Het eten was heerlijk. Aanrader!", "nl", "positive", "eten"),
    ],
)
def test_without_stars_the_text_decides(text, lang, polarity, aspect):
    review = judge(text, lang=lang)
    assert (review.polarity, review.snippet.aspects) == (polarity, [aspect])


def test_a_language_without_a_model_keeps_the_verdict_of_its_stars():
    review = judge("Der Akku ist sehr schlecht.", 1, lang="de")
    assert (review.polarity, review.snippet) == ("negative", None)


def test_two_step_counts_nouns_and_strongest_does_not():
    text = "The zoom is absolutely fantastic! The battery life and picture quality are okay."
    assert quoted(text, judge(text, 5, method="strongest").snippet).startswith("The zoom")
    assert quoted(text, judge(text, 5, method="two-step").snippet).startswith("The battery")


def test_an_unknown_method_is_refused():
    with pytest.raises(BadRequest, match="two-step"):
        judge("Fine.", method="best")


def test_counts_grow_by_wave_and_shrink_on_removal():
    stored = {}

    def wave(records, removed=()):
        stored.update(choose_snippets(records, lambda keys: stored, "learned", removed))
        [counts] = stored.values()
        return msgspec.msgpack.decode(counts, type=Counts)

    first, second = annotated([Document(id, "The hinges are flimsy.", lang="en") for id in "ab"])
    assert wave([first]).is_key("hinge")
    assert wave([second]).phrases == {"hinge": 2}
    assert wave([], [first]).phrases == {"hinge": 1}
    assert second.facets == {"polarity": ["negative"], "aspect": ["hinge", "quality"]}


def test_a_key_phrase_is_rare_elsewhere():
    counts = Counts("en")
    for _ in range(10):
        counts.add(["time", "battery life"], words=300)
    assert counts.is_key("battery")
    assert counts.is_key("battery life")
    assert not counts.is_key("time")


PIECES = [
    "Pros",
    ":",
    "great",
    "zoom",
    "but",
    "poor",
    "battery",
    ",",
    ".",
    "...",
    "<br>",
    ":)",
    "-",
    "\n",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=14), st.sampled_from([None, 1, 3, 5]), st.booleans()
)
def test_spans_lie_in_the_text(pieces, rating, titled):
    text = " ".join(pieces)
    review = judge(text, rating, title="Fine" * titled)
    for snippet in filter(None, [review.snippet, review.counter_snippet, *review.opinions]):
        assert 0 <= snippet.start < snippet.end <= len(text)
        assert quoted(text, snippet) == quoted(text, snippet).strip()


def test_a_review_reads_the_same_alone_as_in_a_batch(shared_data):
    documents = load(shared_data / "train" / "reviews-cameras.jsonl.gz", 40)
    tagged = tag_documents(documents)
    alone = [annotate_reviews([d], [t])[0] for d, t in zip(documents, tagged, strict=True)]
    assert annotate_reviews(documents, tagged) == alone


@pytest.mark.parametrize(
    ("name", "least"), [("laptops", 0.78), ("restaurants", 0.88), ("unrated", 0.75), ("nl", 0.78)]
)
def test_accuracy_on_domains_left_out_of_training(shared_data, name, least):
    scores = accuracy(shared_data / "eval" / f"reviews-{name}")
    assert scores["learned"] >= least
    assert scores["learned"] > max(scores["two-step"], scores["strongest"])
