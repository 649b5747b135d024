"""What every store derives from a record or an entity in order to find it."""

import re
import zlib

from namesakes.records import Chain, Entity, Record, Weights
from namesakes.text.folding import name_key
from namesakes.text.names import lookup_keys

# Facets that the stores add. The underscore keeps them apart from users' fields.
ENTITY = "_entity"  # the IDs that its chains are stored under
NAME = "_name"  # the `lookup_keys` of its chains' names
TYPE = "_type"  # its chains' types
PROFESSION = "_profession"
YEAR = "_year"
MONTH = "_month"  # YYYY-MM
FACETS = "_facets"  # the names in `Record.facets`
SAMPLE = "_sample"  # each of `SAMPLE_RATES` that it is drawn for: one record in so many is

SAMPLE_RATES = (4, 16, 64, 256)
LONGEST_VALUE = 500  # characters; a facet's value is cut here, in a record and in a query
GOOD_EVIDENCE = 0.5  # the weight from which a property is shown and filtered by

_DATE = re.compile(r"([0-9]{4})(?:-([0-9]{2}))?(?:-([0-9]{2}))?")


def texts_of(record: Record) -> list[str]:
    """What `Text` searches. No phrase runs from one into the next."""
    document = record.document
    return [text for text in (document.title, document.product, document.text) if text]


def facets_of(record: Record) -> dict[str, list[str]]:
    """`Record.facets` and the added ones, each value once."""
    draw = zlib.crc32(record.id.encode())
    day, date = day_of(record), record.document.date or ""
    facets: dict[str, list[str]] = {
        **record.facets,
        ENTITY: [chain.entity for chain in record.chains if chain.entity],
        NAME: [key for chain in record.chains for key in lookup_keys(chain.name, chain.type)],
        TYPE: [chain.type for chain in record.chains],
        PROFESSION: [
            profession
            for chain in record.chains
            if chain.properties
            for profession in professions(chain.properties)
        ],
        YEAR: [f"{day // 10_000:04}"] if day else [],
        MONTH: [date[:7]] if day and len(date) > len("YYYY") else [],
        FACETS: [name for name, values in record.facets.items() if values],
        SAMPLE: [str(rate) for rate in SAMPLE_RATES if draw % rate == 0],
    }
    return {
        name: (
            sorted({value[:LONGEST_VALUE] for value in values})
            if len(values) > 1
            else [values[0][:LONGEST_VALUE]]
        )
        for name, values in facets.items()
        if values
    }


def professions(properties: Weights) -> list[str]:
    """The professions for which the evidence is good."""
    return [
        name.removeprefix("profession:")
        for name, weight in properties.items()
        if weight >= GOOD_EVIDENCE and name.startswith("profession:")
    ]


def day_number(date: str, unknown: int = 0) -> int | None:
    """2019-03-04 as 20190304, with `unknown` for a month or day that is left out."""
    parts = _DATE.fullmatch(date)
    if not parts:
        return None
    year, month, day = (int(part or unknown) for part in parts.groups())
    return year * 10_000 + month * 100 + day


def day_of(record: Record) -> int | None:
    """A document dated by its year or month alone counts as from the first day of it."""
    return day_number((record.document.date or "")[:10], unknown=1)


def is_decision(chain: Chain) -> bool:
    """Whether giving it an entity took a choice: other things of one name are taken to be one."""
    return bool(chain.entity and chain.mentions and (chain.type == "person" or chain.link))


def confidence_of(record: Record) -> float | None:
    """How sure its most doubtful decision was."""
    return min((chain.confidence for chain in record.chains if is_decision(chain)), default=None)


def full_keys(entity: Entity) -> set[str]:
    """The keys under which it counts as a namesake: its name, with or without middle names."""
    own = name_key(entity.name)
    if entity.type != "person":
        return {own}.intersection(entity.keys)
    words = own.split()
    if max(map(len, words), default=0) < 2:  # initials alone make no one a namesake
        return set()
    return {
        key
        for key in entity.keys
        if key.startswith(f"{words[0]} ") and set(key.split()).issubset(words)
    }
