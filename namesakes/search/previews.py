"""The one sentence that shows why a document was found."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from namesakes.records import Review, Snippet, Span
from namesakes.search.highlighting import MOST_FOUND, Found, Highlighter
from namesakes.search.outlines import AnyChain, AnyRecord
from namesakes.search.results import Preview, PreviewKind
from namesakes.text.aspects import aspect_names

LENGTH = 260  # characters
_LEAD = 80  # at most this many before the first highlight, when a sentence is cut
_SENTENCES_READ = 40
_SPACE = re.compile(r"(?:\s|<br\s*/?>)+", re.IGNORECASE)
# Opening with one class of characters lets the engine skip to them.
_SENTENCE_END = re.compile(
    r"[.!?。！？\n]"
    r"(?:(?<=[^\W_]{3}[.!?])[\"”’)]*\s+|(?<=[。！？])|(?<=\n)(?:\s*\n|(?=[^a-z])))"
)


class Previewer:
    """Previews of one record for one query."""

    def __init__(self, record: AnyRecord, words: Sequence[str], names: Sequence[str] = ()) -> None:
        self._record = record
        self._content = record.document.content
        self._words = Highlighter(words, record.lang)
        # "photos" finds the opinion on "pictures".
        self._meant = {name for word in words if record.review for name in aspect_names(word)}
        self._asked = [*words, *names]

    @cached_property
    def _all(self) -> Highlighter:
        return Highlighter(self._asked, self._record.lang)

    def of_chains(self, chains: Sequence[AnyChain]) -> Preview:
        """The best sentence of their r-contexts."""
        mentions = [span for chain in chains for span in chain.mentions]
        sentences = {span for chain in chains for span in chain.context[:_SENTENCES_READ]}
        if not sentences and not mentions:
            return self.of_keywords()
        if not sentences:
            return self._cut(self._around(*mentions[0]), "keyword", self._words, mentions)
        best = min(sentences)
        if len(sentences) > 1:
            starts = [sorted(start for start, _ in chain.mentions) for chain in chains]
            best = max(sorted(sentences), key=lambda span: self._worth(span, chains, starts))
        return self._cut(best, "context", self._words, mentions)

    def of_keywords(self) -> Preview:
        """The passage with most of the words; else the opening."""
        opening = self._record.document.text_offset
        near: list[Found] = []
        best, most = None, 0
        for word in islice(self._all.scan(self._content, opening), MOST_FOUND):
            near = [*(one for one in near if word.end - one.start < LENGTH - _LEAD), word]
            if (variety := len({one.token for one in near})) > most:
                best, most = near[0], variety
                if most == len(self._all.tokens):
                    break
        span = self._around(best.start, best.end) if best else (opening, len(self._content))
        return self._cut(span, "keyword", self._all)

    def of_review(
        self, review: Review, aspects: Sequence[str], polarities: Sequence[str]
    ) -> tuple[Preview, Preview | None] | None:
        """The supporting sentence on what was asked, if there is one, and any to the contrary."""
        main, counter = review.snippet, review.counter_snippet
        product = Highlighter([self._record.document.product or ""], self._record.lang)
        asked = self._words.tokens - product.tokens
        if asked or aspects:
            sides = polarities or [main.polarity if main else review.polarity]
            opinions = [main, *review.opinions] if main else review.opinions
            fits = [(self._fit(opinion, asked, aspects), opinion) for opinion in opinions]
            fitting = [(fit, opinion) for fit, opinion in fits if fit]
            fitting.sort(key=lambda pair: (-pair[0], pair[1].polarity not in sides))
            if fitting:
                others = [*(o for _, o in fitting), *([counter, main] if counter and main else [])]
                main = fitting[0][1]
                counter = next((o for o in others if o.polarity != main.polarity), None)
        if not main:
            return None
        return self.supporting(main), self.supporting(counter) if counter else None

    def _fit(self, opinion: Snippet, asked: frozenset[str], aspects: Sequence[str]) -> int:
        said = self._words.find(self._record.document.text, opinion.start, opinion.end)
        judged = self._words.find(" ".join(opinion.aspects))
        tokens = asked.intersection(word.token for word in said + judged)
        filtered_by = any(aspect in aspects for aspect in opinion.aspects)
        return 10 * filtered_by + len(tokens) + (not self._meant.isdisjoint(opinion.aspects))

    def supporting(self, snippet: Snippet) -> Preview:
        """One of a review's opinions, shortened for display."""
        shift = self._record.document.text_offset
        preview = self._cut((snippet.start + shift, snippet.end + shift), "supporting", self._all)
        preview.polarity, preview.aspects = snippet.polarity, snippet.aspects
        return preview

    def _worth(self, span: Span, chains: Sequence[AnyChain], starts: list[list[int]]) -> float:
        """`starts` holds where each chain's mentions start, in order."""
        start, end = span
        asked = len({word.token for word in self._words.find(self._content, start, end)})
        named = sum(bisect_left(places, start) < bisect_left(places, end) for places in starts)
        sentence = self._content[start : min(end, start + 2 * LENGTH)]
        described = any(chain.description and chain.description in sentence for chain in chains)
        in_full = any(" " in chain.name and chain.name in sentence for chain in chains)
        words = sentence.split()[:20]
        prose = sum(map(str.islower, words)) >= 4  # rather than a heading or a list of names
        repeats_title = start < self._record.document.text_offset
        readable = prose + (len(words) >= 8) - 3 * repeats_title
        return 4 * asked + 2 * named + described + in_full / 2 + readable

    def _around(self, start: int, end: int) -> Span:
        """From the start of the sentence that holds this span, on through any that fit."""
        opening = self._record.document.text_offset
        floor = opening if start >= opening else 0
        before = [
            m.end()
            for m in _SENTENCE_END.finditer(self._content, max(floor, start - LENGTH), start)
        ]
        first = before[-1] if before else max(floor, start - 2 * LENGTH)
        after = [m.end() for m in _SENTENCE_END.finditer(self._content, end, first + LENGTH)]
        long_enough = after and after[-1] - first > LENGTH // 3
        return first, after[-1] if long_enough else min(len(self._content), end + 2 * LENGTH)

    def _cut(
        self, span: Span, kind: PreviewKind, highlighter: Highlighter, mentions: Sequence[Span] = ()
    ) -> Preview:
        first, last = span
        found = highlighter.find(self._content, first, last)
        marks = [word[:2] for word in found]
        marks += [(start, end) for start, end in mentions if first <= start and end <= last]
        start, end = _shortened(self._content, span, marks)
        inside = [(max(a, start), min(b, end)) for a, b in marks if a < end and b > start]
        text, highlights = _on_one_line(self._content, (start, end), sorted(inside))
        lead = "… " if start > first else ""
        highlights = [(a + len(lead), b + len(lead)) for a, b in highlights]
        return Preview(f"{lead}{text}{' …' if end < last else ''}", kind, None, highlights)


def _shortened(content: str, span: Span, marks: list[Span]) -> Span:
    """At most `LENGTH` characters around the first mark, cut between words where there are any."""
    first, last = span
    if last - first <= LENGTH:
        return span
    start = first
    if marks and marks[0][1] > first + LENGTH - _LEAD:
        start = max(first, min(marks[0][0] - _LEAD, last - LENGTH))
        if start > first:
            start = content.find(" ", start, min(start + 30, marks[0][0])) + 1 or start
    end = start + LENGTH
    if end >= last:
        return start, last
    space = content.rfind(" ", end - 30, end)
    return start, space if space > start else end


def _on_one_line(content: str, span: Span, marks: list[Span]) -> tuple[str, list[Span]]:
    start, end = span
    whole = content[start:end]
    is_tidy = whole.isprintable() and "  " not in whole and "<" not in whole

    def tidied(upto: int) -> str:
        part = content[start:upto]
        return (part if is_tidy else _SPACE.sub(" ", part)).lstrip()

    text = tidied(end).rstrip()
    highlights: list[Span] = []
    for mark in marks:
        first, last = (min(len(tidied(at)), len(text)) for at in mark)
        if highlights and first <= highlights[-1][1]:
            first, reached = highlights.pop()
            last = max(last, reached)
        if first < last:
            highlights.append((first, last))
    return text, highlights
