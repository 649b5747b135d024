"""The first pass: what each page and item says, written to the work database."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from io import TextIOWrapper

import msgspec

from namesakes.kb.dumps import mediawiki, wikidata
from namesakes.kb.dumps.articles import is_disambiguation, summarise
from namesakes.kb.dumps.mediawiki import Page, Site
from namesakes.kb.dumps.staging import FINISHED, Progress, Staging
from namesakes.kb.entry import without_qualifier
from namesakes.kb.sources import Source
from namesakes.text.folding import folded_words, name_key
from namesakes.text.tables.streams import Unreadable

CHECKPOINT = 32_000_000  # characters read between commits; this also bounds memory
CATEGORY = "category:"  # before a category's name in `uses`, where no name key can clash with it
_LONGEST_ANCHOR = 120
_TITLE = re.compile(r"<title>([^<]{1,200})")


def load_wiki(source: Source, site: Site, staging: Staging, progress: Progress) -> None:
    loader = _WikiLoader(site, staging)

    def where(number: int, xml: str) -> str:
        return f"page {number} ({title[1]})" if (title := _TITLE.search(xml)) else f"page {number}"

    _load(source, mediawiki.split_pages, loader.add, loader.flush, where, staging, progress)


def load_wikidata(
    source: Source, langs: Sequence[str], sites: Sequence[str], staging: Staging, progress: Progress
) -> None:
    def add(json: str) -> None:
        if item := wikidata.read_item(json, langs, sites):
            row = item.id, msgspec.msgpack.encode(item)
            if staging.db.execute("INSERT OR IGNORE INTO items VALUES (?, ?)", row).rowcount:
                rows = ((page, item.id) for page in item.pages)
                staging.db.executemany("INSERT INTO sitelinks VALUES (?, ?)", rows)

    def split(stream: TextIOWrapper) -> Iterator[str]:
        return wikidata.split_entities(stream, source.head)

    unit = "line" if wikidata.is_line_by_line(source.head) else "record"
    _load(source, split, add, lambda: None, lambda n, _: f"{unit} {n}", staging, progress)


def _load(
    source: Source,
    split: Callable[[TextIOWrapper], Iterator[str]],
    add: Callable[[str], None],
    flush: Callable[[], None],
    where: Callable[[int, str], str],
    staging: Staging,
    progress: Progress,
) -> None:
    """A compressed file has no way in but from its start, so resuming passes over what is done."""
    step = f"read {source.path.resolve()!a}"
    done = staging.position(step)
    if done == FINISHED:
        return
    number, unsaved = 0, 0
    with source.text() as stream:
        try:
            for number, record in enumerate(split(stream), 1):
                progress(source.label, source.position(), source.size)
                if number <= done:
                    continue
                try:
                    add(record)
                except (ValueError, RecursionError) as error:
                    staging.report(source.name, where(number, record), str(error))
                unsaved += len(record)
                if unsaved >= CHECKPOINT:
                    flush()
                    staging.reach(step, number)
                    unsaved = 0
        except Unreadable as error:
            staging.report(source.name, where(number + 1, ""), str(error))
    flush()
    staging.reach(step, FINISHED)
    progress(source.label, source.size, source.size)


class _WikiLoader:
    def __init__(self, site: Site, staging: Staging) -> None:
        self._site, self._db = site, staging.db
        self._anchors: Counter[tuple[str, str]] = Counter()
        self._linked: Counter[str] = Counter()  # on how many pages each key is a link

    def add(self, xml: str) -> None:
        page = mediawiki.read_page(xml, self._site)
        if page is None:
            return
        id, links = self._site.page_id(page.title), page.parsed.links
        if page.is_redirect:
            # One to a section names something that the article only touches on.
            if links and not links[0].to_section:
                row = id, page.title, self._site.page_id(links[0].title)
                self._db.execute("INSERT INTO redirects VALUES (?, ?, ?)", row)
                self._anchors[id, without_qualifier(page.title)] += 1
        elif is_disambiguation(page):
            for link in links:
                if link.opens_item and not link.to_section:
                    self._anchors[
                        self._site.page_id(link.title), without_qualifier(page.title)
                    ] += 1
        else:
            self._add_article(id, page)

    def flush(self) -> None:
        anchors = (
            (target, key, text, count)
            for (target, text), count in self._anchors.items()
            if len(text) <= _LONGEST_ANCHOR and (key := name_key(text))
        )
        self._db.executemany("INSERT INTO anchors VALUES (?, ?, ?, ?)", anchors)
        self._db.executemany("INSERT INTO uses VALUES (?, ?, 0)", self._linked.items())
        self._anchors.clear()
        self._linked.clear()

    def _add_article(self, id: str, page: Page) -> None:
        parsed = page.parsed
        row = id, msgspec.msgpack.encode(summarise(page, self._site))
        if not self._db.execute("INSERT OR IGNORE INTO articles VALUES (?, ?)", row).rowcount:
            return
        name = without_qualifier(page.title)
        self._anchors[id, name] += 1
        self._anchors.update(
            (self._site.page_id(link.title), link.anchor)
            for link in parsed.links
            if not link.to_section
        )
        # A page never links to itself, but its title there names it as surely as a link would.
        keys = set(map(name_key, {name, *(link.anchor for link in parsed.links)}))
        self._linked.update(keys)
        self._linked.update({CATEGORY + category for category in parsed.categories})
        # Links in templates and captions are not in the running text, so their keys are added.
        words = " ".join(folded_words(" ".join([parsed.text, *parsed.tables])))
        text = "\n".join([words, *keys])
        self._db.execute("INSERT INTO texts VALUES (?)", (zlib.compress(text.encode(), 1),))
