"""Tables of how rare each stem, given name and surname is."""

import math
import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from wordfreq import get_frequency_dict

from namesakes.indexer.clues import term_id
from namesakes.indexer.lexicon import RARITY_STEPS
from namesakes.text.folding import folded_words
from namesakes.text.person_names import parse_person
from namesakes.text.terms import stem
from training.corpus import read_rows

STEMS = {"en": 40_000, "nl": 30_000}


def stem_rarities(lang: str) -> dict[str, int]:
    """Powers of ten below a frequency of one in a hundred."""
    frequencies: Counter[str] = Counter()
    for word, frequency in get_frequency_dict(lang).items():
        if word.isalpha():
            frequencies[stem("".join(folded_words(word)), lang)] += frequency
    return {
        word: round(min(5.2, max(0.2, -2 - math.log10(frequency))) * RARITY_STEPS)
        for word, frequency in frequencies.most_common(STEMS[lang])
    }


def name_counts(data: Path) -> tuple[Counter[str], Counter[str]]:
    """How many of the people with a biography bear each given name and each surname."""
    titles = {
        row["title"]
        for name in ("biographies", "biographies-pantheon")
        for row in read_rows(data / "train" / f"{name}.jsonl.gz")
    }
    people = [parse_person(re.sub(r" \(.*|,.*", "", title)) for title in sorted(titles)]
    people = [person for person in people if person.is_full]
    return Counter(one.given[0] for one in people), Counter(one.surname for one in people)


def write_lexicon(data: Path, out: Path) -> None:
    given, surnames = name_counts(data)
    tables = {lang: stem_rarities(lang) for lang in STEMS} | {"given": given, "surnames": surnames}
    arrays: dict[str, Any] = {}
    for name, table in tables.items():
        terms, values = zip(*sorted((term_id(word), n) for word, n in table.items()), strict=True)
        arrays[f"{name}_terms"] = np.array(terms, dtype=np.uint32)
        arrays[name] = np.array(values, dtype=np.uint16)
    np.savez_compressed(out / "lexicon.npz", **arrays)
