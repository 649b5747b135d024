"""Rebuilds the shipped topic-property model: python -m training.topics"""

import argparse
import random
from collections import Counter
from pathlib import Path

from namesakes.indexer.learning.topics import Example, choose_vocabulary, fit_topics, write_model
from namesakes.text.folding import folded_words
from namesakes.text.profiles import find_phrases
from training.biographies import (
    Biography,
    core,
    learn_countries,
    learn_nationalities,
    learn_professions,
    read_biographies,
)
from training.corpus import DATA, MODELS

TOPICS = 100
HELD_OUT_FOLD = 0  # the linker learns how far to trust profiles from people they have not seen


def words_about(person: Biography, sentences: list[str], limit: int) -> list[str]:
    name = person.name_words
    return [word for word in folded_words(" ".join(sentences)) if word not in name][:limit]


def personal_names(people: list[Biography], texts: list[list[str]]) -> set[str]:
    """Words that are mostly names. Left in, they would make namesakes look alike."""
    as_name = Counter(word for person in people for word in person.name_words)
    elsewhere = Counter(word for words in texts for word in set(words))
    return {word for word, count in as_name.items() if count > 1 and count > 0.15 * elsewhere[word]}


def profile_examples(people: list[Biography]) -> tuple[list[Example], dict[str, str]]:
    """Each life without the sentence that gives the answer, and one or two sentences of it."""
    nationalities = learn_nationalities(people)
    professions = learn_professions(people, nationalities)
    chance = random.Random(0)
    examples = []
    for person in people:
        if person.fold == HELD_OUT_FOLD or not person.sentences:
            continue
        described = folded_words(core(person.description))
        keys = {f"profession:{value}" for value in find_phrases(described, professions)}
        keys |= {f"nationality:{value}" for value in find_phrases(described, nationalities)}
        first = chance.randrange(min(len(person.sentences), 6))
        passage = person.sentences[first : first + chance.choice((1, 2))]
        for sentences in (person.sentences[1:], passage):
            if words := words_about(person, sentences, 200):
                examples.append(Example(words, keys))
    return examples, learn_countries(people, nationalities)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--out", type=Path, default=MODELS / "topics")
    args = parser.parse_args()
    people = read_biographies(args.data)
    texts = [words_about(person, person.sentences, 300) for person in people]
    vocabulary = choose_vocabulary(texts, personal_names(people, texts))
    topics = fit_topics(vocabulary, texts, TOPICS)
    manifest = write_model(args.out, vocabulary, topics, *profile_examples(people))
    print(f"{len(people)} biographies, {len(manifest.properties)} properties")


if __name__ == "__main__":
    main()
