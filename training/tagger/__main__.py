"""Rebuilds the tagger's weights: python -m training.tagger"""

import argparse
import json
from pathlib import Path

from namesakes.text.network import Network
from namesakes.text.network_tagger import NetworkTagger
from namesakes.text.tagging import GIVEN_NAMES
from training.corpus import DATA, MODELS, ROOT
from training.tagger.agreement import agreement
from training.tagger.augment import Augmenter
from training.tagger.borrowing import count_types, retype
from training.tagger.labels import Passage, reconcile
from training.tagger.lexicon import build_lexicon, given_names, people
from training.tagger.phrases import Phrases
from training.tagger.student import Student
from training.tagger.teachers import SOURCES, labelled, split

_TOKENS = {"en": 48_000_000, "nl": 30_000_000}


def _passages(lang: str, data: Path, cache: Path) -> list[Passage]:
    return [
        passage
        for source in SOURCES[lang]
        for paragraph in split(labelled(lang, source, data, cache))[0]
        if (passage := reconcile(paragraph, lang, source))
    ]


def train(lang: str, data: Path, cache: Path, out: Path) -> None:
    passages = _passages(lang, data, cache)
    borrowed = {}
    if lang != "en":
        borrowed = count_types(_passages("en", data, cache))
        retype(passages, borrowed)
    phrases = Phrases(lang, passages, people(data))
    phrases.borrow_names(borrowed)
    student = Student(build_lexicon(lang, data))
    student.fit(Augmenter(phrases).documents(passages), _TOKENS[lang])
    student.save(out / f"{lang}.npz")


def report(lang: str, data: Path, cache: Path, out: Path) -> None:
    texts, passages = [], []
    for source in SOURCES[lang]:
        for paragraph in split(labelled(lang, source, data, cache))[1]:
            texts.append(paragraph.text)
            passages.append(reconcile(paragraph, lang, source))
    tagger = NetworkTagger(lang, Network(out / f"{lang}.npz"))
    for measure, value in agreement(tagger.tag(texts), passages).items():
        print(f"{lang} {measure}: {value:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lang", choices=SOURCES, action="append", help="default: all")
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--cache", type=Path, default=ROOT / "build" / "teachers")
    parser.add_argument("--out", type=Path, default=MODELS / "tagger")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    options.out.mkdir(parents=True, exist_ok=True)
    (options.out / GIVEN_NAMES).write_text(json.dumps(given_names(options.data)) + "\n")
    for lang in options.lang or SOURCES:
        train(lang, options.data, options.cache, options.out)
        report(lang, options.data, options.cache, options.out)


if __name__ == "__main__":
    main()
