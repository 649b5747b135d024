"""How closely a trained tagger follows its teachers on paragraphs that it was not fitted on."""

from collections.abc import Sequence, Set

from namesakes.records import ENTITY_TYPES
from namesakes.text.tagged import Tagged
from training.tagger.labels import TAG, UNKNOWN, Passage, names_in


def agreement(results: list[Tagged], passages: list[Passage]) -> dict[str, float]:
    pos, types, names, sentences = [], [], [], []
    for tagged, passage in zip(results, passages, strict=True):
        pos += [TAG[tag] == token.pos for tag, token in zip(tagged.pos, passage, strict=True)]
        taught = set(names_in(passage))
        names.append(({(name.first, name.last) for name in tagged.names}, taught))
        types += [
            ENTITY_TYPES.index(name.type) == passage[name.first].type
            for name in tagged.names
            if (name.first, name.last) in taught and passage[name.first].type != UNKNOWN
        ]
        openers = {at for at, token in enumerate(passage) if at and token.opens}
        sentences.append((set(tagged.sentences[1:-1]), openers))
    return {
        "name boundaries, F1": _f1(names),
        "name types, accuracy": sum(types) / len(types),
        "parts of speech, accuracy": sum(pos) / len(pos),
        "sentence starts, F1": _f1(sentences),
    }


def _f1(pairs: Sequence[tuple[Set[object], Set[object]]]) -> float:
    shared = sum(len(found & wanted) for found, wanted in pairs)
    return 2 * shared / sum(len(found) + len(wanted) for found, wanted in pairs)
