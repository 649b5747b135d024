"""Pronouns and descriptions that refer back to a name, and the r-context that they make."""

from bisect import bisect_left
from typing import Literal

from namesakes.indexer.annotation.chains import Draft
from namesakes.indexer.annotation.occurrences import sentence_of
from namesakes.indexer.annotation.roles import is_role
from namesakes.text.tagged import Tagged

# Glaser's filters (ch. 3): sentences with the name, and with a description, a pronoun or either.
Filter = Literal["NNP", "NNP+NN", "NNP+PRP", "NNP+NN+PRP"]


def _cased(words: str, value: str) -> dict[str, str]:
    return {form: value for word in words.split() for form in (word, word.capitalize())}


_CUES = {
    "en": _cased("he him his himself", "m")
    | _cased("she her hers herself", "f")
    | _cased("the", ""),
    "nl": _cased("hij hem", "m") | _cased("zij haar", "f") | _cased("de", ""),
}
_PRONOUN_REACH = 3  # sentences
_LOOK_BACK = 8  # mentions


def follow_references(tagged: Tagged, chains: list[Draft]) -> None:
    """Fill in each person's `pronouns` and `described`."""
    named = [(each, chain) for chain in chains if chain.person for each in chain.occurrences]
    cues = _CUES.get(tagged.lang)
    if not named or not cues:
        return
    named.sort(key=lambda pair: pair[0].first)
    positions = [each.first for each, _ in named]
    genders: dict[Draft, str] = {chain: chain.person.gender for chain in chains if chain.person}
    by_role = {
        word: chain
        for chain in reversed(genders)
        for word in chain.description.lower().split()
        if is_role(word)
    }
    topic = max(genders, key=lambda chain: len(chain.occurrences))
    words = tagged.words
    for token in [i for i, word in enumerate(words) if word in cues and i > positions[0]]:
        gender = cues[words[token]]
        if not gender:
            role = next((w for w in words[token + 1 : token + 3] if w.lower() in by_role), None)
            if role and (chain := by_role[role.lower()]).occurrences[0].first < token:
                chain.described.append(sentence_of(tagged, token))
            continue
        sentence = sentence_of(tagged, token)
        before = bisect_left(positions, token)
        best, best_score = None, float("-inf")
        for each, chain in named[max(0, before - _LOOK_BACK) : before]:
            latest = max([each.sentence, *chain.pronouns[-1:]])
            if genders[chain] not in ("", gender) or sentence - latest > _PRONOUN_REACH:
                continue
            opens_sentence = each.first - tagged.sentences[each.sentence] < 6
            score = latest + 0.6 * opens_sentence + 1.1 * (chain is topic)
            if score > best_score:
                best, best_score = chain, score
        if best is None and genders[topic] == gender:
            best = topic
        if best:
            genders[best] = gender
            best.pronouns.append(sentence)


def r_context(chain: Draft, kept: Filter = "NNP+NN+PRP") -> list[int]:
    """The indexes of the sentences that refer to a chain."""
    sentences = {each.sentence for each in chain.occurrences}
    if "+NN" in kept:
        sentences.update(chain.described)
    if "+PRP" in kept:
        sentences.update(chain.pronouns)
    return sorted(sentences)
