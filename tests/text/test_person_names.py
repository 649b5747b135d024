import pytest

from namesakes.text.names import acronyms, core_words, display_name, lookup_keys
from namesakes.text.nicknames import name_family
from namesakes.text.person_names import Match, match_names, parse_person


@pytest.mark.parametrize(
    ("one", "other", "match"),
    [
        ("Ana Ruiz", "RUIZ, Ana", Match.FIRST_NAME),
        ("José Martí", "Dr. Jose Marti, Ph.D.", Match.FIRST_NAME),
        ("Bill Gates", "William H. Gates", Match.NICKNAME),
        ("J.P. Balkenende", "Jan Peter Balkenende", Match.FIRST_NAME),
        ("JK Rowling", "Joanne Rowling", Match.INITIAL),
        ("John F. Kennedy", "John Fitzgerald Kennedy", Match.MIDDLE_NAME),
        ("Berg, Piet van den", "Pieter van den Berg", Match.NICKNAME),
        ("Van der Laan", "Eberhard van der Laan", Match.SURNAME),
        ("Jan de Boer", "Jan van Boer", Match.CONFLICT),
        ("John A. Smith", "John B. Smith", Match.CONFLICT),
        ("Sam Lee Jr.", "Sam Lee, Sr.", Match.CONFLICT),
        ("Mr Ruiz", "Mrs Ruiz", Match.CONFLICT),
        ("Christopher Lee", "Christine Lee", Match.CONFLICT),
    ],
)
def test_names_match_as_a_reader_would_say(one, other, match):
    assert match_names(parse_person(one), parse_person(other)) == match
    assert match_names(parse_person(other), parse_person(one)) == match


def test_names_that_share_a_short_form_share_a_family():
    assert name_family("chris") == name_family("christine") == name_family("christopher")
    assert name_family("chris") != name_family("charles")


def test_a_name_is_shown_in_natural_order_and_case():
    assert display_name("RUIZ,\nANA", "person") == "Ana Ruiz"
    assert display_name("John Smith III", "person") == "John Smith III"
    assert display_name("NATO", "organization") == "NATO"


def test_a_company_is_compared_without_article_and_suffix():
    assert core_words("The Boeing Co.") == core_words("Boeing") == ("boeing",)
    assert core_words("EADS N. V.") == ("eads",)
    assert "gm" in acronyms("General Motors Corp.")


def test_a_person_answers_to_shorter_and_formal_names():
    keys = set(lookup_keys("Bill H. Day-Lewis", "person"))
    assert {"bill day lewis", "william day lewis", "b day lewis", "day lewis"} <= keys
