"""Tables of how rare each stem, given name and surname is."""

import math
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from wordfreq import get_frequency_dict

from namesakes.indexer.clues import term_id
from namesakes.indexer.lexicon import RAREST_NAME, RARITY_STEPS
from namesakes.text.folding import fold, folded_words
from namesakes.text.person_names import parse_person
from namesakes.text.terms import stem
from training.corpus import read_rows

STEMS = {"en": 40_000, "nl": 30_000}
_LANGUAGES = {"en": 1.0, "nl": 0.5} | dict.fromkeys(
    ("de", "es", "fr", "id", "it", "pl", "pt", "tr"), 0.15
)
_PEOPLE_PER_WORD = 150  # "John" is 1 word in 4,000, and about 1 person in 25
_COMMONEST = 0.05


def stem_rarities(lang: str) -> dict[str, int]:
    """Powers of ten below a frequency of one in a hundred."""
    frequencies: defaultdict[str, float] = defaultdict(float)
    for word, frequency in get_frequency_dict(lang).items():
        if word.isalpha():
            frequencies[stem("".join(folded_words(word)), lang)] += frequency
    return {
        word: round(min(5.2, max(0.2, -2 - math.log10(frequency))) * RARITY_STEPS)
        for word, frequency in Counter(frequencies).most_common(STEMS[lang])
    }


def name_rarities(data: Path) -> dict[str, dict[str, int]]:
    """One in ten to this power of people bears the given name, or the surname.

    Surnames are counted in the biographies. Those are mostly of men and mostly English, so given
    names are counted in running text instead, in several languages.
    """
    titles = {
        row["title"]
        for name in ("biographies", "biographies-pantheon")
        for row in read_rows(data / "train" / f"{name}.jsonl.gz")
    }
    people = [parse_person(re.sub(r" \(.*|,.*", "", title)) for title in sorted(titles)]
    people = [person for person in people if person.is_full]
    names = {word for one in people for word in (*one.given, one.surname) if len(word) > 1}
    given: dict[str, float] = defaultdict(float)
    for lang, share in _LANGUAGES.items():
        for word, frequency in get_frequency_dict(lang).items():
            if (name := fold(word)) in names:
                given[name] = max(given[name], frequency * share * _PEOPLE_PER_WORD)
    bearers = Counter(one.surname for one in people)
    # Running text grades the surnames that are too rare for the biographies.
    surnames = {
        word: min(frequency * _PEOPLE_PER_WORD, 1 / len(people))
        for word, frequency in get_frequency_dict("en").items()
        if word.isalpha()
    }
    surnames |= {name: surnames.get(name, 0) + n / len(people) for name, n in bearers.items()}
    shares = {"given": given, "surnames": surnames}
    return {"names": dict.fromkeys(names, 1)} | {
        table: {
            name: round(-math.log10(min(share, _COMMONEST)) * RARITY_STEPS)
            for name, share in names.items()
            if share > 10**-RAREST_NAME
        }
        for table, names in shares.items()
    }


def write_lexicon(data: Path, out: Path) -> None:
    tables = {lang: stem_rarities(lang) for lang in STEMS} | name_rarities(data)
    arrays: dict[str, Any] = {}
    for name, table in tables.items():
        terms, values = zip(*sorted((term_id(word), n) for word, n in table.items()), strict=True)
        arrays[f"{name}_terms"] = np.array(terms, dtype=np.uint32)
        arrays[name] = np.array(values, dtype=np.uint16)
    np.savez_compressed(out / "lexicon.npz", **arrays)
