import msgspec

from namesakes.search.reviews.ballots import Ballot, Opinion
from namesakes.search.reviews.quotes import Quoter

SURENESS = {
    "The staff were friendly and helpful.": 99,
    "Friendly and helpful staff, really.": 95,
    "A clerk carried our bags upstairs.": 80,
    "We looked around for the staff.": 55,
}
FRIENDLY, ECHO, BAGS, DOUBTFUL = SURENESS


def quoted(pros, cons, every=False):
    ballots = {
        text: msgspec.convert({"document": {"id": text, "text": text}, "lang": "en"}, Ballot)
        for text in SURENESS
    }
    sides = [
        {text: Opinion(0, len(text), side, ("staff",), 0.9, (SURENESS[text],)) for text in texts}
        for side, texts in (("positive", pros), ("negative", cons))
    ]
    return [[q.text for q in side] for side in Quoter(ballots, 2, every).best("staff", *sides)]


def test_quotes_do_not_repeat_each_other():
    assert quoted([BAGS, ECHO, FRIENDLY], []) == [[FRIENDLY, BAGS], []]


def test_a_doubtful_vote_is_not_quoted_beside_a_sure_one():
    assert quoted([FRIENDLY], [DOUBTFUL]) == [[FRIENDLY], []]


def test_a_doubtful_vote_is_quoted_when_asked_for_or_alone():
    assert quoted([FRIENDLY], [DOUBTFUL], every=True) == [[FRIENDLY], [DOUBTFUL]]
    assert quoted([], [DOUBTFUL]) == [[], [DOUBTFUL]]
