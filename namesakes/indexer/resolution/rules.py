"""The log of corrections, read as rules that outrank the machine."""

from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz import fuzz

from namesakes.records import Anchor, Chain, Judgement, Record, Span
from namesakes.text.folding import name_key
from namesakes.text.names import display_name

_QUOTE_REACH = 60
_SAME_PLACE = 60  # how alike, out of 100, a quote and a mention's surroundings must be
_MAX_COMPARED = 200
CORRECTED = "corrected by hand"


def _quote(content: str, span: Span) -> str:
    start, end = span
    before, after = content[max(0, start - _QUOTE_REACH) : start], content[end : end + _QUOTE_REACH]
    return " ".join(f"{before}[{content[start:end][:200]}]{after}".split())


def anchor_on(record: Record, chain: Chain, entity: str, mention: Span | None = None) -> Anchor:
    content = record.document.content
    span = mention or (chain.mentions[0] if chain.mentions else None)
    name = content[span[0] : span[1]][:200] if span else chain.name
    return Anchor(record.id, name_key(name), _quote(content, span) if span else "", entity)


def locate(record: Record, anchor: Anchor) -> tuple[Chain, Span | None] | None:
    """The mention that an anchor points at. None if it has gone: the judgement lies dormant."""
    content = record.document.content
    chains = record.chains + record.rejected
    if not anchor.quote:
        return next(((one, None) for one in chains if name_key(one.name) == anchor.name), None)
    spelled = [
        (chain, span)
        for chain in chains
        for span in chain.mentions[:_MAX_COMPARED]
        if name_key(content[span[0] : span[1]][:200]) == anchor.name
    ]

    def likeness(found: tuple[Chain, Span]) -> tuple[float, float]:
        quote = _quote(content, found[1])
        return fuzz.ratio(quote, anchor.quote), fuzz.partial_ratio(quote, anchor.quote)

    best = max(spelled, key=likeness, default=None)
    return best if best and max(likeness(best)) >= _SAME_PLACE else None


def active(log: Iterable[Judgement]) -> list[Judgement]:
    judgements = list(log)
    revoked = {judgement.revokes for judgement in judgements}
    return [one for one in judgements if one.kind != "undo" and one.number not in revoked]


class Rules:
    def __init__(self, log: Iterable[Judgement] = ()) -> None:
        self.judgements = active(log)
        self.never_names = {one.name for one in self.judgements if one.kind == "not_a_name"} - {""}
        self.renamings = [one for one in self.judgements if one.kind == "label"]
        self.kept_apart = [one.entities for one in self.judgements if one.kind == "different"]
        self._by_document: dict[str, list[tuple[Judgement, Anchor]]] = defaultdict(list)
        for judgement in self.judgements:
            for anchor in judgement.others + judgement.anchors:
                self._by_document[anchor.document].append((judgement, anchor))

    def judged_entities(self) -> set[str]:
        return {id for one in self.judgements if one.kind != "not_a_name" for id in one.entities}

    def apply(self, record: Record) -> list[tuple[Chain, Judgement]]:
        """Set aside what is no name, and return the chains whose entity is now decided."""
        anchored = self._by_document.get(record.id, [])
        if not (anchored or self.never_names or record.rejected):
            return []
        record.chains += record.rejected
        record.rejected = []
        banned = {
            id(chain)
            for chain in record.chains
            if not chain.reviewed and name_key(chain.name) in self.never_names
        }
        decided = {}
        for judgement, anchor in anchored:
            if not (found := locate(record, anchor)):
                continue
            chain, span = found
            if judgement.one_mention and anchor in judgement.anchors and span:
                chain = _split_off(record, chain, span)
            if judgement.kind == "not_a_name":
                banned.add(id(chain))
            else:
                chain.entity, chain.confidence, chain.reason = anchor.entity, 1.0, CORRECTED
                decided[id(chain)] = chain, judgement
        record.rejected = [chain for chain in record.chains if id(chain) in banned]
        record.chains = [chain for chain in record.chains if id(chain) not in banned]
        return [pair for key, pair in decided.items() if key not in banned]


def _split_off(record: Record, chain: Chain, span: Span) -> Chain:
    if len(chain.mentions) == 1:
        return chain
    context = [(start, end) for start, end in chain.context if start <= span[0] < end]
    name = display_name(record.document.quote(span), chain.type)
    part = Chain(name, chain.type, [span], context, topics=chain.topics, entity=chain.entity)
    part.clues = chain.clues
    chain.mentions = [other for other in chain.mentions if other != span]
    record.chains.append(part)
    return part
