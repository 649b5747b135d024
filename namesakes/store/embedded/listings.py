"""Entities filed under their keys, blocks and type, those with most documents first.

Rows are ordered by a tier of the number of documents, not by that number. Most changes to an
entity then touch no row here, and each row that is touched costs a page written to disk.
"""

import sqlite3
from collections import Counter
from collections.abc import Collection

from namesakes.records import Entity
from namesakes.store.derived import full_keys
from namesakes.store.embedded.database import POPULAR, among, decode_entity

_KEYS_MET = 2000  # how many keys of little-known entities a suggestion looks at
_PAST_ANY_KEY = "\U0010ffff"
_LAST_EXACT_TIER = 1


def _tier(documents: int) -> int:
    """The greatest of 0, 1, 2, 4, 16, 64, 256 … that is reached."""
    return min(documents, 2) if documents < 4 else 1 << (documents.bit_length() - 1 & ~1)


def _filing(entity: Entity) -> tuple[object, ...]:
    tier = _tier(entity.documents)
    return tier, entity.keys, entity.blocks, entity.type, entity.name, entity.redirect


def refile(
    db: sqlite3.Connection, old: dict[str, Entity], new: dict[str, Entity], numbers: dict[str, int]
) -> None:
    """Replace the rows of the `old` entities by those of the `new`."""
    same = {id for id in old.keys() & new.keys() if _filing(old[id]) == _filing(new[id])}
    before, after = ([e for id, e in some.items() if id not in same] for some in (old, new))
    for table in ("keys", "blocks", "types"):
        was, now = (_rows(table, some, numbers) for some in (before, after))
        db.executemany(
            f"DELETE FROM {table} WHERE key = ? AND tier = ? AND id = ? AND n = ?",
            sorted(was - now),
        )
        db.executemany(f"INSERT INTO {table} VALUES (?, ?, ?, ?)", sorted(now - was))
    _count_full_keys(db, before, after)


def _rows(
    table: str, entities: list[Entity], numbers: dict[str, int]
) -> set[tuple[str, int, str, int]]:
    rows = set()
    for entity in entities:
        if not entity.redirect:
            id, tier = entity.id, _tier(entity.documents)
            for key in [entity.type] if table == "types" else getattr(entity, table):
                rows.add((key, tier, id, numbers[id]))
    return rows


def _count_full_keys(db: sqlite3.Connection, old: list[Entity], new: list[Entity]) -> None:
    """Adding up is safe here, as it shares a transaction with what it counts."""
    growth = Counter(key for entity in new for key in full_keys(entity))
    growth.subtract(key for entity in old for key in full_keys(entity))
    db.executemany(
        "INSERT INTO full_keys VALUES (?, ?) ON CONFLICT (key) DO UPDATE"
        " SET entities = entities + excluded.entities",
        sorted([item for item in growth.items() if item[1]]),
    )
    shrunk = [key for key, change in growth.items() if change < 0]
    among(db, "DELETE FROM full_keys WHERE key IN ({}) AND entities = 0", shrunk)


def listed(
    db: sqlite3.Connection, table: str, keys: Collection[str], limit: int
) -> dict[str, list[Entity]]:
    """For each key, its first entities: most documents first, then by ID."""
    joined = f"{table} AS listed CROSS JOIN entities USING (n) WHERE key = ?"
    by_tier = f"SELECT tier, body FROM {joined} ORDER BY tier DESC, listed.id LIMIT ?"
    within_tier = f"""SELECT tier, body FROM (
        SELECT tier, n FROM {joined} AND tier = ? ORDER BY documents DESC, listed.id LIMIT ?
    ) CROSS JOIN entities USING (n)"""
    found = {}
    for key in keys:
        rows = db.execute(by_tier, (key, limit + 1)).fetchall()
        if len(rows) > limit and (cut := rows.pop()[0]) > _LAST_EXACT_TIER:
            rows = [row for row in rows if row[0] > cut]
            rows += db.execute(within_tier, (key, cut, limit - len(rows)))
        if rows:
            found[key] = _in_order([body for _, body in rows])
    return found


def starting(db: sqlite3.Connection, prefix: str, limit: int) -> list[Entity]:
    """The entities with most documents among those with a key that starts so."""
    span = "key >= ? AND key < ?"
    bounds = prefix, prefix + _PAST_ANY_KEY
    popular = f"SELECT n, tier FROM keys INDEXED BY popular_keys WHERE {span} AND tier >= {POPULAR}"
    tiers = dict(db.execute(popular, bounds))
    if len(tiers) < limit:
        tiers.update(db.execute(f"SELECT n, tier FROM keys WHERE {span} LIMIT {_KEYS_MET}", bounds))
    least = min(sorted(tiers.values(), reverse=True)[:limit], default=0)
    likely = [n for n, tier in tiers.items() if tier >= least]
    sizes = among(db, "SELECT -documents, id, n FROM entities WHERE n IN ({})", likely)
    best = [n for *_, n in sorted(sizes)[:limit]]
    return _in_order([b for (b,) in among(db, "SELECT body FROM entities WHERE n IN ({})", best)])


def _in_order(bodies: list[bytes]) -> list[Entity]:
    return sorted(map(decode_entity, bodies), key=lambda entity: (-entity.documents, entity.id))
