"""How rare words and names are in general, since three documents have no useful idf."""

from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

from namesakes.indexer.clues import term_id
from namesakes.text.folding import folded_words
from namesakes.text.terms import STOP_WORDS, stem

MODEL_FOLDER = files("namesakes") / "models" / "resolver"
RARITY_BITS = 8
RARITY_STEPS = 16  # to one power of ten in frequency
RAREST_NAME = 5.3  # one in ten to this power of people bears a name that no table has
_UNSEEN = int(5.2 * RARITY_STEPS)
_MAX_CACHED = 300_000


@cache
def shipped_table(name: str) -> dict[int, int]:
    with (MODEL_FOLDER / "lexicon.npz").open("rb") as file, np.load(file) as arrays:
        if f"{name}_terms" not in arrays:
            return {}
        return dict(zip(arrays[f"{name}_terms"].tolist(), arrays[name].tolist(), strict=True))


class Lexicon(dict[str, int]):
    """Maps a token to its stem's ID with its rarity in the low bits, or to 0 if it says nothing."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._rarities = shipped_table(lang) or shipped_table("en")
        self._stop_words = STOP_WORDS.get(lang, frozenset()) | STOP_WORDS["en"]

    def __missing__(self, token: str) -> int:
        if len(self) > _MAX_CACHED:
            self.clear()
        word = "".join(folded_words(token[:80]))
        entry = 0
        if len(word) > 1 + word.isdigit() and word not in self._stop_words:
            term = term_id(stem(word, self._lang))
            unseen = _UNSEEN // 2 if word.isdigit() and len(word) < 5 else _UNSEEN
            entry = term << RARITY_BITS | self._rarities.get(term, unseen)
        self[token] = entry
        return entry

    def phrase(self, key: str) -> int:
        """The entry for a folded name of any length."""
        rarities = sorted(self[word] & 0xFF for word in key.split()) or [0]
        rarity = min(_UNSEEN + RARITY_STEPS, rarities[-1] + sum(rarities[:-1]) // 3)
        return term_id(f"={key}") << RARITY_BITS | rarity


@lru_cache(maxsize=4)
def load_lexicon(lang: str) -> Lexicon:
    return Lexicon(lang)


def may_be_name(word: str) -> bool:
    """False for a folded word that is only known as an ordinary one, such as "tickets"."""
    return term_id(word) in shipped_table("names") or term_id(stem(word)) not in shipped_table("en")
