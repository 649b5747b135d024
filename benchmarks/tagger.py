"""Measures the shipped tagger beside spaCy pipelines: python -m benchmarks.tagger [PIPELINE...]"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.pages import read_pages
from benchmarks.tables import print_table
from namesakes.text.folding import folded_words
from namesakes.text.language import detect_language
from namesakes.text.spacy_tagger import load_pipeline
from namesakes.text.tagged import Name, Tagged, Tagger
from namesakes.text.tagging import LANGUAGES, load_tagger
from training.corpus import DATA, read_rows

_AROUND = 400  # characters of a page kept on each side of the name: the peers are slow
_TIMED_WORDS = 50_000

Excerpt = tuple[str, set[str]]  # a text, and the given name and surname that it spells out


def mentions(tagger: Tagger, folder: Path) -> tuple[float, float, float]:
    """Precision, recall and F1 on exact boundaries."""
    texts = {row["id"]: row["text"] for row in read_rows(folder / "docs.jsonl.gz")}
    found = {
        (doc, tagged.starts[name.first], tagged.ends[name.last - 1])
        for doc, tagged in zip(texts, tagger.tag([*texts.values()]), strict=True)
        for name in tagged.names
    }
    true = {
        (row["doc"], mention["start"], mention["end"])
        for row in read_rows(folder / "gold.jsonl.gz")
        for mention in row["mentions"]
    }
    both = len(found & true)
    return both / len(found), both / len(true), 2 * both / (len(found) + len(true))


def excerpts(folder: Path) -> Iterator[Excerpt]:
    """From each page that spells out the name that was searched for."""
    pages = read_pages(next(folder.glob("docs.*")))
    for row in read_rows(folder / "gold.jsonl.gz"):
        given, *_, surname = folded_words(row["name"])
        text = pages[row["doc"]].content if row["doc"] in pages else ""
        spelled = rf"(?i)\b(?:{given}\s+(?:\w+\.?\s+)?{surname}|{surname},\s+{given})\b"
        if match := re.search(spelled, text):
            yield text[max(0, match.start() - _AROUND) : match.end() + _AROUND], {given, surname}


def people(tagger: Tagger, pages: list[Excerpt]) -> tuple[float, float]:
    """The shares of pages where that person is found, and where the name takes in a common word."""
    results = tagger.tag([text for text, _ in pages])
    written = Counter(word for tagged in results for word in tagged.words if len(word) > 3)
    found = overrun = 0
    for tagged, (_, wanted) in zip(results, pages, strict=True):
        spellings = [_words(tagged, name) for name in tagged.names if name.type == "person"]
        extras = [words - wanted for words in spellings if wanted <= words]
        found += bool(extras)
        overrun += any(_is_common(word, written) for extra in extras for word in extra)
    return found / len(pages), overrun / len(pages)


def _words(tagged: Tagged, name: Name) -> set[str]:
    return set(folded_words(" ".join(tagged.words[name.first : name.last])))


def _is_common(word: str, written: Counter[str]) -> bool:
    return written[word] > 1 + written[word.capitalize()] / 4


def microseconds_a_word(tagger: Tagger, texts: list[str]) -> float:
    """Of processor time, for detecting the language, tokenising and tagging."""
    began, words = time.process_time(), 0
    remaining = iter(texts)
    while words < _TIMED_WORDS and (batch := list(islice(remaining, 50))):
        for text in batch:
            detect_language(text)
            words += len(text.split())
        tagger.tag(batch)
    return (time.process_time() - began) / words * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipelines", nargs="*", metavar="PIPELINE")
    parser.add_argument("--data", type=Path, default=DATA)
    options = parser.parse_args()
    evaluation, train = options.data / "eval", options.data / "train"
    taggers = [(f"shipped, {lang}", lang, load_tagger(lang)) for lang in LANGUAGES]
    for model in options.pipelines:
        lang = load_pipeline(model).lang
        taggers.append((model, lang, load_tagger(lang, model)))
    english = {label: tagger for label, lang, tagger in taggers if lang == "en"}

    news = [row["text"] for row in read_rows(train / "news-bbc.jsonl.gz")]
    reviews = [row["text"] for row in read_rows(train / "reviews-apps.jsonl.gz")]
    kinds = (news, [text for text in reviews if len(text) < 100])
    print_table(
        ("Tagger", "News, µs a word", "Reviews under 100 characters, µs a word"),
        (
            (label, *(f"{microseconds_a_word(tagger, texts):.1f}" for texts in kinds))
            for label, tagger in english.items()
        ),
    )
    print_table(
        ("Set", "Tagger", "Precision", "Recall", "F1"),
        (
            (f"mentions-{lang}", label, *mentions(tagger, evaluation / f"mentions-{lang}"))
            for label, lang, tagger in sorted(taggers, key=lambda entry: entry[1])
        ),
    )
    sets = {name: list(excerpts(evaluation / name)) for name in ("names-web", "names-results")}
    print_table(
        ("Set", "Tagger", "Person found", "Name takes in a common word"),
        (
            (name, label, *people(tagger, pages))
            for name, pages in sets.items()
            for label, tagger in english.items()
        ),
    )


if __name__ == "__main__":
    main()
