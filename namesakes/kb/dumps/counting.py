"""The second pass: resolving titles to IDs, and counting how often each alias is a link."""

import zlib
from collections import Counter

from namesakes.kb.dumps.staging import FINISHED, Progress, Staging
from namesakes.kb.spotting import likely_runs, make_filter

_MOST_KEYS = 1_000_000  # counted in memory between commits

_RESOLVE = """
CREATE INDEX by_page ON sitelinks (page, id);
CREATE TABLE ids (page TEXT PRIMARY KEY, id TEXT) WITHOUT ROWID;
INSERT INTO ids SELECT page,
    coalesce((SELECT min(id) FROM sitelinks WHERE sitelinks.page = articles.page), page)
    FROM articles ORDER BY page;
CREATE TABLE owners (id TEXT, page TEXT, PRIMARY KEY (id, page)) WITHOUT ROWID;
INSERT INTO owners SELECT id, page FROM ids ORDER BY id, page;
-- Wikidata knows what a title means even where the page is not among the sources.
INSERT OR IGNORE INTO ids SELECT page, id FROM sitelinks ORDER BY page, id;
"""
_FOLLOW = """
INSERT OR IGNORE INTO ids SELECT redirects.page, id
    FROM redirects JOIN ids ON ids.page = target ORDER BY redirects.page, id;
"""
_SPELLINGS = """
CREATE TABLE spellings (
    id TEXT, key TEXT, text TEXT, count INTEGER, PRIMARY KEY (id, key, text)) WITHOUT ROWID;
INSERT INTO spellings SELECT id, key, text, sum(count)
    FROM anchors JOIN ids ON page = target GROUP BY id, key, text;
DROP TABLE anchors;
"""
_TOTALS = """
CREATE TABLE totals (key TEXT PRIMARY KEY, linked INTEGER, seen INTEGER) WITHOUT ROWID;
INSERT INTO totals SELECT key, sum(linked), sum(seen) FROM uses GROUP BY key;
DROP TABLE uses;
"""
# The keys whose link probability is wanted.
_KEYS = """
CREATE TABLE keys (key TEXT);
INSERT INTO keys SELECT key FROM spellings GROUP BY key;
"""


def count(staging: Staging, progress: Progress) -> None:
    steps = {"titles": _RESOLVE + 2 * _FOLLOW, "spellings": _SPELLINGS, "keys": _KEYS}
    for done, (name, script) in enumerate(steps.items()):
        progress("Resolving links", done, len(steps))
        staging.once(name, script)
    progress("Resolving links", len(steps), len(steps))
    _count_occurrences(staging, progress)
    staging.once("totals", _TOTALS)


def _count_occurrences(staging: Staging, progress: Progress) -> None:
    """On how many pages each alias stands, linked or not (TAGME's freq)."""
    db, step = staging.db, "occurrences"
    done = staging.position(step)
    if done == FINISHED:
        return
    (pages,) = db.execute("SELECT coalesce(max(rowid), 0) FROM texts").fetchone()
    (keys,) = db.execute("SELECT count(*) FROM keys").fetchone()
    table = memoryview(make_filter((key for (key,) in db.execute("SELECT key FROM keys")), keys))
    seen: Counter[str] = Counter()
    for number in range(done + 1, pages + 1):
        (packed,) = db.execute("SELECT words FROM texts WHERE rowid = ?", (number,)).fetchone()
        text, *linked = zlib.decompress(packed).decode().split("\n")
        words = text.split(" ")
        found = {" ".join(words[first:last]) for first, last in likely_runs(table, words)}
        seen.update(found.union(linked))
        progress("Counting names in running text", number, pages)
        if len(seen) >= _MOST_KEYS or number == pages:
            db.executemany("INSERT INTO uses VALUES (?, 0, ?)", seen.items())
            staging.reach(step, number)
            seen.clear()
    staging.reach(step, FINISHED)
