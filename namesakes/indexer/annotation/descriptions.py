"""Finds what a text calls someone: "GM chairman X", "X, a dentist in Leeds", "X is a singer"."""

from namesakes.indexer.annotation.chains import Draft
from namesakes.indexer.annotation.occurrences import Occurrence
from namesakes.indexer.annotation.roles import is_role, may_be_role
from namesakes.text.tagged import Tagged

_ARTICLES = frozenset(["a", "an", "the", "een", "de", "het"])
_COPULAS = frozenset(["is", "was"])
_FILLERS = frozenset(["currently", "also", "now", "named", "appointed", "elected", "nu"])
_SEPARATORS = frozenset([",", "-", "–", "—", ":", "|", "("])
_LINKS = frozenset(["of", "at", "for", "in", "from", "with", "van", "bij", "aan", "voor", "uit"])
_INSIDE = frozenset(["-", "'s", "’s", "&", "/"])
_CONJUNCTIONS = frozenset(["and", "en", ","])
_NOMINAL = frozenset(["NOUN", "PROPN", "ADJ"])
_MAX_TOKENS = 14
_MAX_MENTIONS = 6


def describe(tagged: Tagged, chains: list[Draft]) -> None:
    """Give each chain the best description found beside its first few mentions."""
    people = {
        token
        for chain in chains
        if chain.person
        for each in chain.occurrences
        for token in range(each.first, each.last)
    }
    for chain in chains:
        best = 0.0
        for number, each in enumerate(chain.occurrences[: _MAX_MENTIONS if chain.person else 2]):
            if each.first >= each.last:
                continue
            found = [_following(tagged, each, people, bool(chain.person))]
            if chain.person:
                found.append(_preceding(tagged, each, people))
            for first, last, sureness in filter(None, found):
                # A text says who someone is on introducing them, and later only what they did.
                worth = sureness + min(last - first, 5) + 2.5 * (number < 2)
                if worth > best:
                    best = worth
                    span = tagged.text[tagged.starts[first] : tagged.ends[last - 1]]
                    chain.description = " ".join(span.split())[:120]


Found = tuple[int, int, float] | None


def _same_line(tagged: Tagged, token: int) -> bool:
    """Whether a token stands in the same line and cell as the one before it."""
    gap = tagged.text[tagged.ends[token - 1] : tagged.starts[token]]
    return "\n" not in gap and "\t" not in gap


def _preceding(tagged: Tagged, name: Occurrence, people: set[int]) -> Found:
    words, pos = tagged.words, tagged.pos
    last = name.first
    if last > 1 and words[last - 1] == "," and words[name.last : name.last + 1] == [","]:
        last -= 1
    if not last or last - 1 in people or not is_role(words[last - 1]):
        return None
    if not _same_line(tagged, last):
        return None
    first = last - 1
    limit = max(tagged.sentences[name.sentence], last - 7)
    while (
        first > limit
        and first - 1 not in people
        and (pos[first - 1] in _NOMINAL or words[first - 1] in _INSIDE)
        and _same_line(tagged, first)
    ):
        first -= 1
    while words[first] in _INSIDE:
        first += 1
    return first, last, 0.0


def _following(tagged: Tagged, name: Occurrence, people: set[int], is_person: bool) -> Found:
    words = tagged.words
    end = len(words)
    at = name.last
    if at < end and words[at] == "(" and ")" in words[at : at + 40]:
        closed = words.index(")", at) + 1
        if closed < end and (words[closed] in _COPULAS or words[closed] == ","):
            at = closed
    if at >= end - 1:
        return None
    copula = words[at] in _COPULAS
    if copula or words[at] in _SEPARATORS:
        at += 1
    elif _same_line(tagged, at):
        return None
    if at < end and words[at] in _FILLERS:
        at += 1
    article = at < end and words[at].lower() in _ARTICLES
    indefinite = article and words[at] in ("a", "an", "een")
    at += article
    if not is_person and not (indefinite and (copula or words[name.last] == ",")):
        return None
    last = _noun_phrase_end(tagged, at, people)
    head = words[at:last]
    if is_person:
        fits = any(map(is_role, head)) or (indefinite and any(map(may_be_role, head[-1:])))
        # In "Ana Ruiz, Senator Tom Lee" the role is the next person's.
        if not fits or (last in people and _same_line(tagged, last)):
            return None
    elif not head or tagged.pos[last - 1] != "NOUN":
        return None
    return at, _with_complements(tagged, last, at + _MAX_TOKENS, people), 2.0 if copula else 1.0


def _noun_phrase_end(tagged: Tagged, first: int, people: set[int]) -> int:
    words, pos = tagged.words, tagged.pos
    last = first
    for at in range(first, min(first + 9, len(words))):
        word = words[at]
        if at in people or (at > first and not _same_line(tagged, at)):
            break
        if pos[at] in ("NOUN", "PROPN") or is_role(word):
            last = at + 1
        elif word in _CONJUNCTIONS:
            if at == first or not any(map(is_role, words[at + 1 : at + 3])):
                break
        elif not (
            pos[at] in ("ADJ", "NUM")
            or (word in _INSIDE and at > first and tagged.ends[at - 1] == tagged.starts[at])
            or (pos[at] in ("VERB", "ADV") and (last == first or words[at - 1] == "-"))
        ):
            break
    return last


def _with_complements(tagged: Tagged, last: int, limit: int, people: set[int]) -> int:
    """Extend "professor" by "of physics" and "at Leeds"."""
    words = tagged.words
    while last < len(words) - 1 and words[last] in _LINKS and _same_line(tagged, last):
        first = last + 1 + (words[last + 1] in _ARTICLES)
        end = _noun_phrase_end(tagged, first, people)
        if end == first or end > limit:
            break
        if words[last] == "with" and "PROPN" not in tagged.pos[first:end]:
            break  # "with the BBC" names an employer; "with credits" starts another thought
        last = end
    return last
