"""Biographies, and the professions and nationalities that their descriptions name."""

import re
import zlib
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from namesakes.text.folding import folded_words, name_key
from namesakes.text.profiles import find_phrases
from training.corpus import read_rows

_SENTENCE_BREAK = re.compile(r"(?<=[a-z0-9)\"]{2}[.!?])\s+(?=[A-Z])|\n+")
_TAIL = re.compile(
    r" (?:of|in|from|at|for|who|with|known|best|born|during|on|to|by|based|playing|active|most"
    r"|speciali[sz]ing|working|living|notable|competing|associated|currently|and one)\b|[.(;]"
)
# Heads of descriptions that name no calling, and modifiers that do not narrow one down.
_NO_PROFESSION = frozenset(
    "one son daughter wife husband brother sister father mother child man woman person name member"
    " figure track film television stage theatre theater radio football basketball end back wing"
    " center centre no u and also well better primarily mainly perhaps probably originally is out"
    " credited played part first second party church union college international professional rock"
    " pop jazz fiction political military prize freestyle collegiate recipient winner holder head"
    " citizen emeritus laureate nominee candidate fellow partner lady authority star famous half"
    " particularly safety guard tackle forward".split()
)
# Heads that take their meaning from the word before: "tennis player", "civil servant".
_BROAD = frozenset(
    "player driver director designer scientist skater artist officer engineer racer rider servant"
    " jumper minister coach producer executive leader runner thrower back end tackle receiver"
    " putter vaulter ace unionist queen titleholder figure manager forward guard safety".split()
)
_NO_MODIFIER = frozenset(
    "professional former retired international amateur olympic prominent noted famous influential"
    " leading a an the female male senior first winning born current early century popular"
    " contemporary notable important pioneering time well known renowned competitive"
    " association and".split()
)
# Adjectives that open descriptions as nationalities do, but are faiths, parties and the like.
_NO_NATIONALITY = frozenset(
    "olympic paralympic anglican catholic christian republican democratic jewish lutheran romantic"
    " islamic african european olympian franciscan nazi presbyterian victorian san"
    " bangladesh".split()
)
_DEMONYM = re.compile(
    r"\w+(?:an|ish|ese|i|ch|sh|ic|ss|ek|viet|ino|iot|aland|kh|erb|ak|grin|ntine|abe)$"
)


class Biography(NamedTuple):
    title: str
    description: str
    sentences: list[str]
    country: str

    @property
    def fold(self) -> int:
        """One of ten, by name."""
        return zlib.crc32(self.title.encode()) % 10

    @property
    def name_words(self) -> set[str]:
        return set(folded_words(re.split(r"[(,]| of | the ", self.title)[0]))


def split_sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_BREAK.split(text) if sentence.strip()]


def _shingles(text: str) -> set[int]:
    words = text.split()
    return {zlib.crc32(" ".join(words[i : i + 10]).encode()) for i in range(len(words) - 9)}


def read_biographies(data: Path) -> list[Biography]:
    """All of them, less any whose text the little-known benchmark also holds."""
    benchmark = read_rows(data / "eval" / "little-known" / "docs.jsonl.gz")
    held_out = set().union(*(_shingles(row["text"]) for row in benchmark))
    return [
        Biography(
            row["title"],
            row.get("description") or "",
            split_sentences(row["text"]),
            name_key(row.get("birth_country") or ""),
        )
        for name in ("biographies", "biographies-pantheon")
        for row in read_rows(data / "train" / f"{name}.jsonl.gz")
        if len(_shingles(row["text"][:1500]) & held_out) < 10
    ]


def core(description: str) -> str:
    """Its head: "Italian architect and sculptor", without "born near Florence"."""
    return _TAIL.split(re.sub(r"\w+-born ", "", description))[0]


def learn_nationalities(people: list[Biography]) -> set[str]:
    """Adjectives that open the descriptions of people of many callings."""
    callings: dict[str, Counter[str]] = defaultdict(Counter)
    for person in people:
        opening = re.match(
            r"(?:[a-z]+ )*((?:(?:South|North|New|Sri|Costa|Puerto|Cape|Saudi) )?[A-Z]\w+) (.+)",
            core(person.description),
        )
        if opening and _DEMONYM.search(name_key(opening[1])):
            callings[name_key(opening[1])][opening[2].split()[-1]] += 1
    return {
        people
        for people, heads in callings.items()
        if heads.total() >= 8 and len(heads) >= 3 and people not in _NO_NATIONALITY
    }


def learn_professions(people: list[Biography], nationalities: set[str]) -> set[str]:
    """The frequent heads of descriptions, alone and with the words that narrow them down."""
    vague = _NO_MODIFIER | {word for people in nationalities for word in people.split()}
    counts: Counter[str] = Counter()
    for person in people:
        for part in re.split(r",| and |/", core(person.description)):
            words = folded_words(part)
            for size in (1, 2, 3) if words and words[-1] in _BROAD else (1,):
                if len(words) >= size and not vague & set(words[-size:]):
                    counts[" ".join(words[-size:])] += 1
    frequent = {phrase for phrase, count in counts.items() if count >= 14}
    # "polo player" is only ever the end of "water polo player".
    tails = {
        tail
        for phrase in frequent
        if counts[phrase] > 0.9 * counts[tail := phrase.partition(" ")[2]]
    }
    # "league baseball player" adds nothing to "baseball player".
    kept = frequent - tails - _NO_PROFESSION - _NO_NATIONALITY
    return {phrase for phrase in kept if not re.search(r"\d|^league ", phrase)}


def learn_countries(people: list[Biography], nationalities: set[str]) -> dict[str, str]:
    """Each country's adjective: the one spelt like it, else the one most of its natives have."""
    natives: dict[str, Counter[str]] = defaultdict(Counter)
    for person in people:
        if person.country:
            natives[person.country].update(
                find_phrases(folded_words(core(person.description)), nationalities)
            )
    countries = {}
    for country, counts in sorted(natives.items()):
        shared, _, alike = max((Prefix.similarity(n, country), counts[n], n) for n in nationalities)
        if shared >= max(len(country) - 3, min(5, len(country) - 1)):
            countries[country] = alike
        elif counts.total() >= 5 and 2 * max(counts.values()) > counts.total():
            countries[country] = counts.most_common(1)[0][0]
    return countries
