"""The last pass: one entry from an item, its articles, and what other pages call it."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

import msgspec

from namesakes.kb.dumps import vocabulary
from namesakes.kb.dumps.articles import Article
from namesakes.kb.dumps.loading import CATEGORY
from namesakes.kb.dumps.staging import Progress, Staging
from namesakes.kb.dumps.wikidata import Item
from namesakes.kb.entry import Alias, Entry, without_qualifier
from namesakes.records import Weights
from namesakes.text.folding import name_key

_decode_item = msgspec.msgpack.Decoder(Item).decode
_decode_article = msgspec.msgpack.Decoder(Article).decode
_CACHED = 200_000


class Joiner:
    def __init__(self, staging: Staging, langs: Sequence[str]) -> None:
        self._db, self._langs = staging.db, langs
        (self._pages,) = self._db.execute("SELECT count(*) FROM owners").fetchone()
        self._id_of = lru_cache(_CACHED)(self._read_id)
        self._uses = lru_cache(_CACHED)(self._read_uses)
        self._words_for = lru_cache(_CACHED)(self._read_words)

    def entries(self, progress: Progress) -> Iterator[Entry]:
        ids = "SELECT id FROM owners UNION SELECT id FROM items ORDER BY id"
        (total,) = self._db.execute(f"SELECT count(*) FROM ({ids})").fetchone()
        for done, (id,) in enumerate(self._db.execute(ids), 1):
            progress("Writing entries", done, total)
            item, articles = self._item(id), self._articles(id)
            if item is None or item.is_entity:
                yield self._entry(id, item, articles)

    def _entry(self, id: str, item: Item | None, articles: list[Article]) -> Entry:
        entry = Entry(id, without_qualifier(item.name if item else articles[0].title))
        links = [found for one in articles for page in one.links if (found := self._id_of(page))]
        if item:
            entry.type, entry.description, entry.url = item.type, item.description, item.url
            entry.properties = self._properties(item)
            links += item.links
        if articles:
            main = articles[0]
            if entry.type in (None, "other"):
                entry.type = main.type or entry.type
            if main.is_described or not entry.description:
                entry.description = main.description
            entry.text, entry.categories, entry.url = (
                main.text,
                main.categories,
                main.url or entry.url,
            )
            entry.keyphrases = self._keyphrases(main)
        entry.links = [link for link in dict.fromkeys(links) if link != id]
        entry.aliases = self._aliases(id, item)
        return entry

    def _aliases(self, id: str, item: Item | None) -> list[Alias]:
        """One a key, in its commonest spelling."""
        query = "SELECT key, text, count FROM spellings WHERE id = ? ORDER BY key, text"
        aliases = {}
        for key, group in groupby(self._db.execute(query, (id,)), itemgetter(0)):
            rows = list(group)
            linked, seen = self._uses(key)
            # Redirects and disambiguation pages vouch for a name that no article links.
            share = min(1.0, max(linked, 0.5) / max(seen, 1))
            text = max(rows, key=itemgetter(2))[1]
            aliases[key] = Alias(text, sum(row[2] for row in rows), float(f"{share:.3g}"))
        if item:
            # Without links to count, the number of wikis that cover it says who is famous.
            fame = 0 if self._pages else item.wikis + 1
            for place, text in enumerate([item.name, *item.aliases]):
                name = without_qualifier(text)
                aliases.setdefault(name_key(name), Alias(name, fame // 4 if place else fame))
        return sorted(aliases.values(), key=lambda alias: -alias.count)

    def _keyphrases(self, article: Article) -> Weights:
        """Anchors and categories, as in AIDA, weighted by inverse document frequency."""
        phrases = {anchor: key for anchor in article.anchors if (key := name_key(anchor))}
        phrases |= {category: CATEGORY + category for category in article.categories}
        most = math.log1p(self._pages)
        return {
            phrase: round(math.log1p(self._pages / max(self._uses(key)[0], 1)) / most, 3)
            for phrase, key in phrases.items()
        }

    def _properties(self, item: Item) -> dict[str, list[str]]:
        found = {
            name: list(dict.fromkeys(filter(None, (self._words_for(name, id) for id in ids))))
            for name, ids in item.properties.items()
        }
        return {name: values for name, values in found.items() if values}

    def _articles(self, id: str) -> list[Article]:
        """In the order of the wanted languages."""
        query = "SELECT data FROM owners JOIN articles USING (page) WHERE id = ? ORDER BY page"
        articles = [_decode_article(data) for (data,) in self._db.execute(query, (id,))]
        return sorted(articles, key=lambda one: [*self._langs, one.lang].index(one.lang))

    def _item(self, id: str) -> Item | None:
        row = self._db.execute("SELECT data FROM items WHERE id = ?", (id,)).fetchone()
        return _decode_item(row[0]) if row else None

    def _read_id(self, page: str) -> str | None:
        row = self._db.execute("SELECT id FROM ids WHERE page = ?", (page,)).fetchone()
        return row[0] if row else None

    def _read_uses(self, key: str) -> tuple[int, int]:
        row = self._db.execute("SELECT linked, seen FROM totals WHERE key = ?", (key,)).fetchone()
        return row or (0, 0)

    def _read_words(self, property: str, id: str) -> str:
        item = self._item(id)
        if property == "nationality":
            return vocabulary.NATIONALITIES.get(id) or (item.demonym or item.label if item else "")
        return item.label if item else vocabulary.LABELS.get(id, "")
