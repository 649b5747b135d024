"""Users' text as HTML, with stretches of it marked or linked."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup, escape

from namesakes.search.results import Preview


class Mark(NamedTuple):
    start: int
    end: int
    opening: Markup
    closing: Markup


def marked(text: str, marks: Iterable[Mark], start: int = 0, end: int | None = None) -> Markup:
    """`text[start:end]`. Marks may overlap; one that comes earlier in the list lies outside."""
    end = len(text) if end is None else end
    shown = [mark for mark in marks if max(mark.start, start) < min(mark.end, end)]
    changes: dict[int, set[int]] = defaultdict(set, {start: set(), end: set()})
    for number, mark in enumerate(shown):
        changes[max(mark.start, start)].add(number)
        changes[min(mark.end, end)].add(number)
    html: list[str] = []
    opened: list[int] = []
    for here, there in pairwise(sorted(changes)):
        wanted = sorted(changes[here].symmetric_difference(opened))
        while opened != wanted[: len(opened)]:
            html.append(shown[opened.pop()].closing)
        html += [shown[number].opening for number in wanted[len(opened) :]]
        html.append(escape(text[here:there]))
        opened = wanted
    html += [shown[number].closing for number in reversed(opened)]
    return Markup("".join(html))


_BOLD = Markup("<b>"), Markup("</b>")


def highlighted(preview: Preview) -> Markup:
    return marked(preview.text, (Mark(*span, *_BOLD) for span in preview.highlights))
