"""Places the chains of organisations, places and products, where a name mostly is an identity."""

import math
from collections import defaultdict
from collections.abc import Collection

from namesakes.indexer.annotation.chains import SURE_TYPE
from namesakes.indexer.resolution.blocks import (
    acronym_block,
    name_block,
    name_blocks,
    reviewed_block,
)
from namesakes.indexer.resolution.ledger import Ledger, spellings_of
from namesakes.indexer.resolution.people import Placed
from namesakes.records import Chain, Entity, Weights
from namesakes.text.countries import country_of, is_nationality
from namesakes.text.folding import name_key
from namesakes.text.names import acronyms, core_words, is_acronym
from namesakes.text.products import has_model, same_product

_MAX_CANDIDATES = 8
_MAX_PRODUCTS = 100
_RELATED = 0.3  # the topic cosine at which initials are taken for a name

Found = tuple[Entity, float, str] | None


class Things:
    """The candidates of one change, by block, new entities included."""

    def __init__(self, chains: list[Placed], ledger: Ledger) -> None:
        self._ledger = ledger
        wanted = {
            block
            for record, chain in chains
            for block in _blocks(chain, spellings_of(record, chain))
        }
        wanted.update(
            acronym_block(name_block(chain.name)[2:])
            for _, chain in chains
            if is_acronym(chain.name)
        )
        wanted.update(
            name_block(short) for _, chain in chains for short in acronyms(chain.name)[:2]
        )
        wanted.update(reviewed_block(chain.name) for _, chain in chains if has_model(chain.name))
        products = {block for block in wanted if block.startswith("r:")}
        self._blocks: dict[str, list[Entity]] = defaultdict(list)
        self._blocks.update(ledger.in_blocks(wanted - products, _MAX_CANDIDATES))
        self._blocks.update(ledger.in_blocks(products, _MAX_PRODUCTS))
        strangers = {name_block(chain.name): (record, chain) for record, chain in reversed(chains)}
        ledger.expect(pair for block, pair in strangers.items() if not self._blocks.get(block))

    def place(self, placed: Placed) -> None:
        record, chain = placed
        spellings = spellings_of(record, chain)
        found = (
            self._same_product(chain)
            if chain.reviewed
            else self._named_product(placed)
            or self.same_name(chain)
            or self._by_short_name(chain, spellings)
        )
        entity, confidence, reason = found or (
            self._ledger.found([placed])[0],
            0.99,
            "the first with this name",
        )
        self._ledger.attach(record, chain, entity.id, confidence, reason)
        self.remember(entity, chain, spellings)

    def remember(self, entity: Entity, chain: Chain, spellings: Collection[str]) -> None:
        blocks = _blocks(chain, spellings)
        if chain.type in ("organization", "place"):
            blocks += map(acronym_block, acronyms(chain.name)[:3])
        for block in blocks:
            listed = self._blocks[block]
            limit = _MAX_PRODUCTS if chain.reviewed else 2 * _MAX_CANDIDATES
            if not any(other is entity for other in listed):
                listed[limit:] = []
                listed.append(entity)

    def same_name(self, chain: Chain) -> Found:
        block = name_block(chain.name)
        fitting = [entity for entity in self._blocks.get(block, ()) if _fits(chain, entity)]
        if not fitting:
            return None
        if len(fitting) > 1:
            fitting.sort(
                key=lambda entity: (
                    name_block(entity.name) != block,
                    entity.type != chain.type,
                    -self._relatedness(chain, entity) * math.log(1 + entity.documents),
                )
            )
        exact = name_block(fitting[0].name) == block
        reason = "the same name" if exact else "a name that other documents use for it"
        return fitting[0], (0.97 if exact else 0.85) - 0.2 * (len(fitting) > 1), reason

    def _same_product(self, chain: Chain) -> Found:
        for entity in self._blocks.get(reviewed_block(chain.name), ()):
            profile = self._ledger.profile(entity)
            names, branches = profile.reviewed, profile.descriptions
            if chain.reviewed and chain.description and chain.description not in branches:
                continue  # another hotel of the chain
            if chain.name in names or all(same_product(chain.name, name) for name in names):
                return entity, 0.97, "a review of the same product"
        return None

    def _named_product(self, placed: Placed) -> Found:
        """A name in running text that spells the review's own product, or any reviewed model."""
        record, chain = placed
        own = record.chains[-1]
        if own.reviewed and same_product(chain.name, own.name):
            found = self._same_product(own)
        else:
            found = self._same_product(chain) if has_model(chain.name) else None
        return found and (found[0], 0.9, "a spelling of a reviewed product's name")

    def _by_short_name(self, chain: Chain, spellings: Collection[str]) -> Found:
        """A short name that the document spells out, or initials that fit one name and topic."""
        for block in name_blocks(spellings):
            for entity in self._blocks.get(block, ()):
                if _fits(chain, entity) and (
                    self._only_called(entity, block) or _is_brand_of(entity, chain, block)
                ):
                    return entity, 0.85, f"the document spells out {entity.name}"
        if chain.type not in ("organization", "place"):
            return None
        if is_acronym(chain.name):
            rivals = self._blocks.get(acronym_block(name_block(chain.name)[2:]), [])
        else:
            rivals = [
                one
                for block in map(name_block, acronyms(chain.name)[:2])
                for one in self._blocks.get(block, ())
                if is_acronym(one.name) and self._only_called(one, block)
            ]
        related = [
            one for one in rivals if _fits(chain, one) and self._relatedness(chain, one) >= _RELATED
        ]
        if len(related) == 1:
            return related[0], 0.7, "matching initials and the same topics"
        return None

    def _only_called(self, entity: Entity, block: str) -> bool:
        """A short name takes one long form; a second would be another entity's."""
        return all(name_block(name) == block for name in self._ledger.profile(entity).names)

    def _relatedness(self, chain: Chain, entity: Entity) -> float:
        return _cosine(chain.topics, self._ledger.profile(entity).topics)


def _blocks(chain: Chain, spellings: Collection[str]) -> list[str]:
    blocks = name_blocks(spellings)
    if chain.reviewed:
        blocks.append(reviewed_block(chain.name))
    return blocks


def _is_brand_of(entity: Entity, chain: Chain, block: str) -> bool:
    """A text that keeps calling "Acme Rail Services" Acme means the firm known as Acme."""
    first, *rest = core_words(chain.name)
    return (
        chain.type == "organization"
        and len(chain.mentions) > 2
        and name_block(first) == block == name_block(entity.name)
        and not {"of", "van", "for", "voor"}.intersection(rest)
    )


def _fits(chain: Chain, entity: Entity) -> bool:
    """Taggers confuse firms, products and works; a sure place is none of them."""
    if chain.type == entity.type:
        return True
    if is_nationality(name_key(chain.name)) or is_nationality(name_key(entity.name)):
        return "organization" not in (chain.type, entity.type) or not chain.has_given_type
    if chain.has_given_type:
        return False
    if country_of(" ".join(core_words(chain.name))):
        return True  # a government or a team goes by its country's name
    return chain.type_confidence < SURE_TYPE or (chain.type == "place") == (entity.type == "place")


def _cosine(one: Weights, other: Weights) -> float:
    dot = sum(weight * other.get(key, 0) for key, weight in one.items())
    return dot and dot / math.hypot(*one.values()) / math.hypot(*other.values())
