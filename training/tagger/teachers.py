"""Labels paragraphs of the training texts with the teachers, and keeps what they said."""

import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from training.corpus import read_rows

SPACY = {"en": "en_core_web_lg", "nl": "nl_core_news_md"}
BERT = "dslim/bert-base-NER"
# Words taken from each file of train/.
SOURCES = {
    "en": {
        "news-wikinews": 110_000,
        "news-bbc": 380_000,
        "coref-gum": 90_000,
        "reviews-cameras": 80_000,
        "reviews-electronics": 50_000,
        "reviews-hotels": 50_000,
        "reviews-apps": 50_000,
        "biographies": 130_000,
    },
    "nl": {
        "wiki-sentences-nl": 500_000,
        "reviews-books-nl": 250_000,
        "coref-openboek-nl": 40_000,
    },
}

LabelledSpan = tuple[int, int, str]


class Paragraph(msgspec.Struct):
    """Everything is in character offsets, so it outlasts changes to our tokeniser."""

    text: str
    pos: list[LabelledSpan]
    sentences: list[int]
    spacy_names: list[LabelledSpan]
    bert_names: list[LabelledSpan]


def labelled(lang: str, source: str, data: Path, cache_folder: Path) -> list[Paragraph]:
    path = cache_folder / f"{source}.json"
    if not path.exists():
        texts = _paragraphs(data / "train" / f"{source}.jsonl.gz", SOURCES[lang][source])
        path.write_bytes(msgspec.json.encode(_label(lang, texts)))
    return msgspec.json.decode(path.read_bytes(), type=list[Paragraph])


def split(paragraphs: list[Paragraph]) -> tuple[list[Paragraph], list[Paragraph]]:
    """Those to fit on, and the last 3%, which are held out."""
    cut = len(paragraphs) * 97 // 100
    return paragraphs[:cut], paragraphs[cut:]


@cache
def spacy_teacher(lang: str) -> Any:
    import spacy

    nlp = spacy.load(SPACY[lang], exclude=["parser", "lemmatizer"])
    nlp.enable_pipe("senter")
    return nlp


def _paragraphs(path: Path, words: int) -> Iterator[str]:
    rows = list(read_rows(path))
    random.Random(0).shuffle(rows)
    for row in rows:
        lines = row["text"].splitlines()
        if path.name.startswith("biographies"):
            lines = lines[:3]  # many subjects teach more than a few long articles
        elif "openboek" in path.name:
            lines = lines[:250]
        elif row.get("title"):
            lines.insert(0, row["title"])
        for line in lines:
            if parts := line.split()[:400]:
                yield " ".join(parts)
                words -= len(parts)
        if words <= 0:
            return


def _label(lang: str, texts: Iterator[str]) -> list[Paragraph]:
    paragraphs, worth_asking = [], []
    for doc in spacy_teacher(lang).pipe(texts, batch_size=64):
        paragraph = Paragraph(
            doc.text,
            [(token.idx, token.idx + len(token), token.pos_) for token in doc],
            [sentence.start_char for sentence in doc.sents],
            [(name.start_char, name.end_char, name.label_) for name in doc.ents],
            [],
        )
        paragraphs.append(paragraph)
        worth_asking += [
            (paragraph, sentence.start_char, sentence.text)
            for sentence in doc.sents
            if lang == "en" and any(map(_may_be_name, sentence))
        ]
    # Padding costs BERT as much as words do, so a batch holds sentences of one length.
    worth_asking.sort(key=lambda item: len(_bert()[0].tokenize(item[2])))
    for at in range(0, len(worth_asking), 32):
        batch = worth_asking[at : at + 32]
        answers = _bert_names([text for _, _, text in batch])
        for (paragraph, offset, _), names in zip(batch, answers, strict=True):
            paragraph.bert_names += [(offset + a, offset + b, label) for a, b, label in names]
    return paragraphs


def _may_be_name(token: Any) -> bool:
    if token.text == token.lower_ or token.text == "I":
        return False
    return bool(token.pos_ == "PROPN" or token.ent_type_ or not token.is_sent_start)


@cache
def _bert() -> tuple[Any, Any]:
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    model = AutoModelForTokenClassification.from_pretrained(BERT)
    return AutoTokenizer.from_pretrained(BERT), model.eval().bfloat16()


def _bert_names(texts: list[str]) -> Iterator[list[LabelledSpan]]:
    import torch

    tokenizer, model = _bert()
    plain = [text.translate(str.maketrans("’‘“”", "''\"\"")) for text in texts]
    pieces = tokenizer(plain, padding=True, truncation=True, max_length=192, return_tensors="pt")
    with torch.inference_mode():
        best = model(**pieces).logits.argmax(-1).tolist()
    for row, tags in enumerate(best):
        names: list[LabelledSpan] = []
        inside, previous = False, None
        for word, tag in zip(pieces.word_ids(row), tags, strict=True):
            if word is None or word == previous:  # only a word's first piece was trained
                continue
            previous = word
            start, end = pieces.word_to_chars(row, word)
            label = model.config.id2label[tag]
            if label[0] == "I" and inside:
                names[-1] = (names[-1][0], end, names[-1][2])
            elif label != "O":
                names.append((start, end, label[2:]))
            inside = label != "O"
        yield names
