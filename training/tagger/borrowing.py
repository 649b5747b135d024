"""Lends Dutch what the English teachers know of names: they are far better at types."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from training.tagger.labels import OTHER, TAG, UNKNOWN, Passage, names_in

TypeCounts = dict[str, Counter[int]]


def count_types(passages: list[Passage]) -> TypeCounts:
    """How often each spelling was given each type."""
    counts: TypeCounts = defaultdict(Counter)
    for spelling, name in _spelled(passages):
        if name[0].type != UNKNOWN:
            counts[spelling][name[0].type] += 1
    return counts


def retype(passages: list[Passage], borrowed: TypeCounts) -> None:
    """Gives each spelling the type that it has most often, in these texts and the borrowed."""
    own = count_types(passages)
    for spelling, name in _spelled(passages):
        abroad = borrowed.get(spelling, Counter())
        votes = own[spelling] + abroad + abroad
        if len(name) == 1 and name[0].pos == TAG["ADJ"] and not abroad:
            name[0].type = OTHER
        elif votes:
            ((kind, count),) = votes.most_common(1)
            for token in name:
                token.type = kind if count > votes.total() / 2 else UNKNOWN


def _spelled(passages: list[Passage]) -> Iterator[tuple[str, Passage]]:
    for passage in passages:
        for first, last in names_in(passage):
            name = passage[first:last]
            yield "".join(" " * bool(token.gap) + token.word for token in name).lstrip(), name
