"""Knowledge bases of many kinds, made up around annotated texts for the ranker to practise on.

They differ in what users' differ in: long, short or no descriptions; counts, a mere order or
nothing; types and links or not; and in whether the right entry is there at all.
"""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from namesakes.kb import Entry, KnowledgeBase, write
from namesakes.records import Span
from training.linker.texts import Text

ABSENT = ""
Answers = dict[Span, str]  # an entry's ID, or ABSENT; names that are not listed are not judged


class Exercise(NamedTuple):
    entries: list[Entry]
    texts: Sequence[Text]
    answers: list[Answers]
    in_passing: bool = False  # the texts name these people, but are not about them

    @contextmanager
    def knowledge(self) -> Iterator[KnowledgeBase]:
        with tempfile.TemporaryDirectory() as folder, write(self.entries, folder) as kb:
            yield kb


def alias_counts(shares: list[float], style: str, scale: float, power: float) -> list[int]:
    if style == "none":
        return [0] * len(shares)
    if style == "order":
        ranks = sorted(shares, reverse=True)
        return [max(1, round(scale / (ranks.index(share) + 1) ** power)) for share in shares]
    return [max(1, round(scale * share / max(shares))) for share in shares]
