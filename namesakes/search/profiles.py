"""All that the collection says of one entity."""

from namesakes.errors import NotFound
from namesakes.records import Entity
from namesakes.search.cards import canonical, card, stored_ids
from namesakes.search.parsing import parse
from namesakes.search.related import related
from namesakes.search.results import Profile, Property, Topic
from namesakes.search.sampling import estimate_values
from namesakes.search.spelling import nearest_name
from namesakes.search.spotting import key_of_name
from namesakes.search.topics import topic_model
from namesakes.store.derived import GOOD_EVIDENCE, MONTH, YEAR, full_keys
from namesakes.store.protocol import Store
from namesakes.store.query import Mentions
from namesakes.text.folding import name_key

_RELATED = 12
_NAMESAKES = 10
_TOPICS = 4
_TOPIC_WORDS = 6
_LEAST_TOPIC_SHARE = 0.1
_MOST_READ = 20_000
_PERIODS = 2000
_BY_MONTH_WITHIN = 3  # years
_LONGEST_FILLED = 100  # years; over more, the empty ones are left out


def entities_called(store: Store, name_or_id: str, limit: int) -> list[Entity]:
    if found := canonical(store, [name_or_id]):
        return list(found.values())
    if key := key_of_name(store, parse(name_or_id)):
        return store.named([key], limit).get(key, [])
    nearest = nearest_name(store, name_key(name_or_id), far=True)
    hint = f"; did you mean {nearest}?" if nearest else ""
    raise NotFound(f"no entity has the name or ID {name_or_id!r}{hint}")


def profile(store: Store, entity: Entity) -> Profile:
    timeline, estimated = _timeline(store, entity)
    namesakes, namesakes_total = namesakes_of(store, entity, _NAMESAKES)
    return Profile(
        card(entity),
        dict(sorted(entity.spellings.items(), key=lambda item: (-item[1], item[0]))),
        [
            Property(name.partition(":")[0], name.partition(":")[2], weight)
            for name, weight in sorted(entity.properties.items(), key=lambda item: -item[1])
            if weight >= GOOD_EVIDENCE
        ],
        _topics(store, entity),
        timeline,
        [card(namesake) for namesake in namesakes],
        namesakes_total,
        related(store, entity, _RELATED),
        entity.members,
        entity.in_kb,
        estimated,
    )


def namesakes_of(store: Store, entity: Entity, limit: int) -> tuple[list[Entity], int]:
    """The others of its name, middle names aside, and how many there are."""
    key = min(sorted(full_keys(entity)), key=len, default=name_key(entity.name))
    others = [e for e in store.named([key], limit + 1).get(key, []) if e.id != entity.id]
    return others[:limit], store.count_named([key]).get(key, 0) - (key in entity.keys)


def _topics(store: Store, entity: Entity) -> list[Topic]:
    model = topic_model(store) if entity.topics else None
    if not model:
        return []
    strongest = sorted(entity.topics.items(), key=lambda item: -item[1])[:_TOPICS]
    least = _LEAST_TOPIC_SHARE * sum(entity.topics.values())
    return [
        Topic(id, model.words(id)[:_TOPIC_WORDS], weight)
        for id, weight in strongest
        if weight >= least
    ]


def _timeline(store: Store, entity: Entity) -> tuple[dict[str, int], bool]:
    own = Mentions(stored_ids([entity]))
    counts, estimated = estimate_values(
        store, own, entity.documents, [YEAR, MONTH], _PERIODS, _MOST_READ
    )
    years, months = counts[YEAR], counts[MONTH]
    if not years:
        return {}, False
    span = range(int(min(years)), int(max(years)) + 1)
    if len(span) <= _BY_MONTH_WITHIN and sum(months.values()) == sum(years.values()):
        periods = (f"{year:04}-{month:02}" for year in span for month in range(1, 13))
        return {p: months.get(p, 0) for p in periods if min(months) <= p <= max(months)}, estimated
    if len(span) > _LONGEST_FILLED:
        return dict(sorted(years.items())), estimated
    return {f"{year:04}": years.get(f"{year:04}", 0) for year in span}, estimated
