"""Gathers the clues that tell namesakes apart, for a whole batch in a few array operations."""

from functools import lru_cache
from urllib.parse import urlsplit

import numpy as np

from namesakes.indexer.annotation.chains import Draft
from namesakes.indexer.clues import (
    CAPS,
    TERM_BITS,
    UNIT,
    Ints,
    Kind,
    pack,
    phrase_id,
    strongest,
    term_id,
)
from namesakes.indexer.lexicon import RARITY_BITS, RARITY_STEPS, load_lexicon
from namesakes.records import Chain, Record
from namesakes.text.names import core_words
from namesakes.text.person_names import PersonName
from namesakes.text.tagged import Tagged

_NEAR, _AROUND = 10, 40  # tokens on each side of a name
_MAX_PASSAGES = 12
_MAX_TERMS = 5
_SKETCH_SIZE = 8
_TERM = len(Kind)  # a bag that is read back as words, and not stored
_CAPS = np.append(CAPS, _MAX_TERMS)
# Parallel views of the batch's tokens; a range of tokens is read from one of them.
_WORDS, _NAMES, _PHRASES, _READABLE = range(4)


def person_key(person: PersonName) -> str:
    return f"{person.given[0][0]} {person.surname}" if person.given else person.surname


@lru_cache(maxsize=40_000)
def _name_entry(key: str, lang: str) -> int:
    return load_lexicon(lang).phrase(key)


def site_of(url: str | None) -> str:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.") if url else ""
    except ValueError:
        return ""


class Evidence:
    """`add` each document of a batch, then `fill` in the clues, terms and sketches."""

    def __init__(self) -> None:
        self._owners: list[Record | Chain] = []
        self._words: list[int] = []
        self._surface: list[str] = []
        self._nouns: list[int] = []
        self._names: list[tuple[int, int]] = []  # token, entry
        self._personal: list[int] = []  # the tokens of people's names
        self._ranges: list[tuple[int, int, int, int, int]] = []  # owner, kind, view, first, last
        self._ready: list[tuple[int, int, int, int]] = []  # owner, kind, term, weight
        self._documents: list[tuple[Record, int, int]] = []

    def add(
        self, record: Record, tagged: Tagged, drafts: list[Draft], contexts: list[list[int]]
    ) -> None:
        lexicon = load_lexicon(tagged.lang)
        base = len(self._words)
        self._words += map(lexicon.__getitem__, tagged.words)
        self._surface += tagged.words
        self._nouns += [base + i for i, tag in enumerate(tagged.pos) if tag == "NOUN"]
        end = len(self._words)
        self._documents.append((record, base, end))
        self._words.append(0)  # keeps phrases from spanning two documents
        self._surface.append("")
        if any(draft.person for draft in drafts):
            owner = self._own(record)
            self._ranges.append((owner, Kind.DOCUMENT_WORD, _WORDS, base, end))
            self._ranges.append((owner, Kind.DOCUMENT_NAME, _NAMES, base, end))
            self._add_site(owner, record.document.url)
        for draft, chain, context in zip(drafts, record.chains, contexts, strict=False):
            key = person_key(draft.person) if draft.person else " ".join(core_words(draft.name))
            entry = _name_entry(key, tagged.lang)
            for each in draft.occurrences:
                if each.first < each.last:
                    self._names.append((base + each.first, entry))
                    self._surface[base + each.first] = draft.name
            owner = self._own(chain)
            passages = [
                (base + tagged.sentences[i], base + tagged.sentences[i + 1])
                for i in context[: _MAX_PASSAGES if draft.person else 1]
            ]
            if draft.person:
                passages = self._add_person(owner, draft, passages, base, end)
                self._add_role(owner, chain.description, tagged.lang)
            for first, last in passages:
                self._ranges.append((owner, _TERM, _READABLE, first, min(last, first + 120)))

    def _own(self, owner: Record | Chain) -> int:
        self._owners.append(owner)
        return len(self._owners) - 1

    def _add_site(self, owner: int, url: str | None) -> None:
        if site := site_of(url):
            labels = site.split(".")
            # The second-level name of "ox.ac.uk" is shared by strangers.
            domain = labels[-3 if len(labels[-1]) == 2 and len(labels[-2:][0]) <= 3 else -2 :]
            for place in (f"*.{'.'.join(domain)}", site):
                self._ready.append((owner, Kind.SITE, term_id(place), UNIT))

    def _add_person(
        self, owner: int, draft: Draft, sentences: list[tuple[int, int]], base: int, end: int
    ) -> list[tuple[int, int]]:
        """Nearby words stand in for the r-context on pages that have no sentences."""

        def windows(reach: int) -> list[tuple[int, int]]:
            return [
                (max(base, base + each.first - reach), min(end, base + each.last + reach))
                for each in draft.occurrences[:_MAX_PASSAGES]
            ]

        for each in draft.occurrences:
            self._personal += range(base + each.first, base + each.last)
        near = _union(windows(_NEAR))
        for first, last in near:
            self._ranges.append((owner, Kind.NEAR_WORD, _WORDS, first, last))
            self._ranges.append((owner, Kind.PHRASE, _PHRASES, first, last))
        sentences = [(first, min(last, first + 120)) for first, last in sentences]
        for first, last in _union(windows(_AROUND) + sentences):
            self._ranges.append((owner, Kind.CONTEXT_WORD, _WORDS, first, last))
            self._ranges.append((owner, Kind.CONTEXT_NAME, _NAMES, first, last))
        return _union(near + sentences)

    def _add_role(self, owner: int, description: str, lang: str) -> None:
        lexicon = load_lexicon(lang)
        for entry in filter(None, (lexicon[word] for word in description.split())):
            self._ready.append((owner, Kind.ROLE, entry >> RARITY_BITS, entry & 0xFF))

    def fill(self) -> None:
        views = self._views()
        self._sketch(views[_PHRASES])
        # A phrase with a name in it would make all bearers of that name alike.
        personal = np.array(self._personal, dtype=np.int64)
        views[_PHRASES, personal] = views[_PHRASES, personal - 1] = 0
        if not self._ranges:
            return
        owner, kind, view, first, last = np.array(self._ranges).T
        lengths = last - first
        tokens = np.arange(lengths.sum()) + np.repeat(first - lengths.cumsum() + lengths, lengths)
        entries = views.ravel()[tokens + np.repeat(view * views.shape[1], lengths)]
        said = np.flatnonzero(entries)
        bags = np.repeat(owner << 4 | kind, lengths)[said]
        keys, counts = np.unique(
            bags << TERM_BITS + RARITY_BITS | entries[said], return_counts=True
        )
        rarity = (keys & 0xFF) / RARITY_STEPS
        weights = np.ceil((1 + np.log(counts)) * rarity * UNIT).astype(np.int64)
        keys >>= RARITY_BITS
        kept = strongest(keys >> TERM_BITS, weights, _CAPS[keys >> TERM_BITS & 15])
        keys, weights = keys[kept], weights[kept]
        readable = keys >> TERM_BITS & 15 == _TERM
        in_terms = bags & 15 == _TERM
        seen = bags[in_terms] << TERM_BITS | entries[said[in_terms]] >> RARITY_BITS
        self._fill_terms(keys[readable], weights[readable], seen, tokens[said[in_terms]])
        self._fill_clues(keys[~readable], weights[~readable])

    def _views(self) -> Ints:
        views = np.zeros((4, len(self._words)), dtype=np.int64)
        words = views[_WORDS] = np.array(self._words, dtype=np.int64)
        at, entries = np.array(self._names, dtype=np.int64).reshape(-1, 2).T
        views[_NAMES, at] = entries
        views[_READABLE, self._nouns] = words[self._nouns]
        views[_READABLE, at] = entries + RARITY_STEPS // 2
        one, other = words[:-1], words[1:]
        pairs = phrase_id(one >> RARITY_BITS, other >> RARITY_BITS)
        rarities = ((one & 0xFF) + (other & 0xFF)) // 2
        views[_PHRASES, :-1] = (pairs << RARITY_BITS | rarities) * (one > 0) * (other > 0)
        return views

    def _sketch(self, phrases: Ints) -> None:
        """A bottom-k sketch of a document's phrases, or its digest if it has too few."""
        for record, first, last in self._documents:
            lowest = sorted(set(phrases[first:last].tolist()))[1 : _SKETCH_SIZE + 1]
            enough = len(lowest) == _SKETCH_SIZE
            basis = str(lowest) if enough else record.document.content
            record.sketch = f"{term_id(basis):07x}{term_id(basis[::-1]):07x}"

    def _fill_terms(self, keys: Ints, weights: Ints, seen: Ints, tokens: Ints) -> None:
        order = np.argsort(seen, kind="stable")
        places = tokens[order[np.searchsorted(seen[order], keys)]]
        owners = keys >> TERM_BITS + 4
        best_first = np.lexsort((-weights, owners))
        for row, token in zip(
            owners[best_first].tolist(), places[best_first].tolist(), strict=True
        ):
            chain = self._owners[row]
            if isinstance(chain, Chain) and (term := self._surface[token][:60]) != chain.name:
                chain.terms.append(term)

    def _fill_clues(self, keys: Ints, weights: Ints) -> None:
        owner, kind, term, weight = np.array(self._ready, dtype=np.int64).reshape(-1, 4).T
        keys = np.concatenate((keys, (owner << 4 | kind) << TERM_BITS | term))
        order = np.argsort(keys, kind="stable")
        keys, weights = keys[order], np.concatenate((weights, weight))[order]
        vectors = pack(keys >> 32, keys & 0xFFFFFFFF, weights, len(self._owners))
        for each, vector in zip(self._owners, vectors, strict=True):
            each.clues = vector


def _union(ranges: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for first, last in sorted(ranges):
        if merged and first <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(last, merged[-1][1])
        elif first < last:
            merged.append((first, last))
    return merged
