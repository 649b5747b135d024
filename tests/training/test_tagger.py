import re
from collections import Counter

from namesakes.records import ENTITY_TYPES
from training.tagger.borrowing import retype
from training.tagger.labels import ORGANIZATION, UNKNOWN, names_in, reconcile
from training.tagger.teachers import Paragraph


def taught(lang, text, by_spacy, by_bert=(), source="news"):
    def spans(names):
        return [(text.index(name), text.index(name) + len(name), label) for name, label in names]

    pos = [
        (*word.span(), "NOUN" if word[0].islower() else "PROPN")
        for word in re.finditer(r"\S+", text)
    ]
    return reconcile(Paragraph(text, pos, [0], spans(by_spacy), spans(by_bert)), lang, source)


def names(passage):
    return [
        (" ".join(token.word for token in passage[first:last]), ENTITY_TYPES[passage[first].type])
        for first, last in names_in(passage)
    ]


def test_titles_go_and_suffixes_stay():
    passage = taught("en", "ask Dr. Tom Baker Jr. now", [], [("Dr. Tom Baker", "PER")])
    assert names(passage) == [("Tom Baker Jr.", "person")]


def test_a_number_is_no_name():
    passage = taught("en", "of COVID-19 now", [], [("COVID", "MISC"), ("19", "MISC")])
    assert names(passage) == [("COVID - 19", "other")]


def test_a_name_that_only_spacy_sees_is_taught_neither_way():
    passage = taught("en", "around Earth", [("Earth", "LOC")])
    assert passage[1].boundary == UNKNOWN


def test_a_brand_and_a_model_make_one_product():
    by_bert = [("Canon", "ORG"), ("SD500", "MISC")]
    passage = taught("en", "my Canon SD500 broke", [], by_bert, "reviews-cameras")
    assert names(passage) == [("Canon SD500", "product")]


def test_dutch_types_follow_the_majority_and_the_english_teachers():
    labels = ("GPE", "GPE", "PERSON")
    passages = [taught("nl", "naar Thailand", [("Thailand", label)]) for label in labels]
    passages.append(taught("nl", "bij General Motors", [("General Motors", "PERSON")]))
    retype(passages, {"General Motors": Counter({ORGANIZATION: 1})})
    assert [names(passage)[0][1] for passage in passages] == ["place"] * 3 + ["organization"]
