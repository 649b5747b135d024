import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.text.tokens import Gap, tokenize


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ruiz's dog can't bark", "Ruiz|'s|dog|ca|n't|bark"),
        ("O’Neill’s d'Arc", "O’Neill|’s|d'Arc"),
        ("Mr. J.K. Smith Jr. of the U.S.", "Mr.|J.K.|Smith|Jr.|of|the|U.S."),
        ("great.The lens...wow!!! :)", "great|.|The|lens|...|wow|!!!|:)"),
        ("good<br />Bad", "good|Bad"),
        (
            "see http://a.org/b?c=1, ana@b.org or @ana.",
            "see|http://a.org/b?c=1|,|ana@b.org|or|@ana|.",
        ),
        ("AT&T paid $1,200.50", "AT&T|paid|$|1,200.50"),
        ("Jose\u0301 Nu\u0301n\u0303ez", "Jose\u0301|Nu\u0301n\u0303ez"),
        ("_Ana_\x00Ruiz😀", "_|Ana|_|Ruiz|😀"),
        ("London-based", "London|-|based"),
    ],
)
def test_english_tokens(text, expected):
    assert tokenize(text, "en").words == expected.split("|")


def test_dutch_compounds_stay_whole():
    assert tokenize("de oud-premier van Zuid-Holland", "nl").words[1::2] == [
        "oud-premier",
        "Zuid-Holland",
    ]


def test_gaps_tell_layout():
    text = "a,b c\td\r\n" + "e" * 60 + "\nf\n \ng"
    assert list(tokenize(text, "en").gaps) == [
        *(Gap.PARAGRAPH, Gap.NONE, Gap.NONE, Gap.SPACE, Gap.TAB),
        *(Gap.SHORT_LINE, Gap.WRAPPED_LINE, Gap.PARAGRAPH),
    ]


@given(st.text() | st.text("aA.'n t@-\n\u0301<br>1"), st.sampled_from(["en", "nl"]))
def test_tokens_are_slices_of_the_text(text, lang):
    words, starts, ends, gaps = tokenize(text, lang)
    assert words == [text[start:end] for start, end in zip(starts, ends, strict=True)]
    assert len(gaps) == len(words)
    assert all(word.split() == [word] for word in words)
