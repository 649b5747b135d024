import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.text.language import detect_language


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("The council will vote on the new bridge next week.", "en"),
        ("Het eten was lekker maar de bediening traag.", "nl"),
        ("Hij zat negen maanden gevangen in Japan.", "nl"),
        ("Heerlijk boek!", "nl"),
        ("HEEL LEKKER GEGETEN", "nl"),
        ("Der Stadtrat wird nächste Woche über die neue Brücke abstimmen, wenn er kann.", "de"),
        ("Le conseil votera sur le nouveau pont la semaine prochaine.", "fr"),
        ("Совет проголосует по новому мосту на следующей неделе.", "ru"),
        ("市议会将于下周就新桥的建设进行投票。", "zh"),
        ("המועצה תצביע על הגשר החדש בשבוע הבא", "he"),
        ("Home | News\n" + "De gemeenteraad stemt volgende week over de nieuwe brug. " * 99, "nl"),
    ],
)
def test_clear_text(text, lang):
    assert detect_language(text) == lang


@pytest.mark.parametrize(
    "text",
    [
        "",
        "12 34",
        "Ok",
        "A. E. van Vogt",
        "lol u r gr8 @ana http://t.co/x",
        "Giuseppe Verdi, Giacomo Puccini, Gaetano Donizetti, Vincenzo Bellini, Gioachino Rossini",
        "Jan de Vries, Piet van den Berg, Anna van der Meer",
        "a\x00b\x85\ud800\uffff\U0001fffe",
    ],
)
def test_unclear_text_counts_as_english(text):
    assert detect_language(text) == "en"


@given(st.text(st.characters()))
def test_any_text_gets_a_code(text):
    assert len(detect_language(text)) == 2
