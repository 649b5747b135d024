import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.indexer.reviews.sentences import split_sentences
from namesakes.text.tokens import tokenize


def sentences(text):
    words, starts, ends, _ = tokenize(text, "en")
    return [text[starts[a] : ends[b - 1]] for a, b in split_sentences(text, words, starts)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is great.The lens is sharp.", ["It is great.", "The lens is sharp."]),
        ("it is great. the lens is sharp", ["it is great.", "the lens is sharp"]),
        ("Love it :) The lens is sharp", ["Love it :)", "The lens is sharp"]),
        ("Love it<br />The lens is sharp<br>", ["Love it", "The lens is sharp"]),
        ("The lens is... well... sharp.", ["The lens is... well... sharp."]),
        (
            "I use it every day... The lens is sharp.",
            ["I use it every day...", "The lens is sharp."],
        ),
        ("I like it (and its zoom!) a lot.", ["I like it (and its zoom!) a lot."]),
        ("I like it ! ! ! Buy it.", ["I like it ! ! !", "Buy it."]),
        ("It has a 2.5 inch screen, etc. and more.", ["It has a 2.5 inch screen, etc. and more."]),
        ("1. Sharp lens\n2. Good zoom\n- Light", ["Sharp lens", "Good zoom", "Light"]),
        ("The lens is\nvery sharp.", ["The lens is\nvery sharp."]),
        ('Sharp. var a = {b: "<c>"};', ["Sharp."]),
        ("", []),
    ],
)
def test_sentences_are_whole(text, expected):
    assert sentences(text) == expected


@given(st.text('aB1 .!?…:)(\n-"<br>', max_size=60))
def test_ranges_are_ordered_and_not_empty(text):
    words, starts, _, _ = tokenize(text, "en")
    spans = split_sentences(text, words, starts)
    bounds = [0, *(token for span in spans for token in span), len(words)]
    assert bounds == sorted(bounds)
    assert all(first < last for first, last in spans)
