"""A page's title, date and byline."""

import re
from typing import Any

from namesakes.indexer.readers.dates import sure_date
from namesakes.indexer.readers.html.schema import Thing, text_of, type_of

_DATE_TAGS = (
    *("article:published_time", "datepublished", "og:published_time", "citation_publication_date"),
    *("citation_date", "dc.date.issued", "dcterms.issued", "dcterms.created", "dc.date", "date"),
    *("dcterms.date", "pubdate", "publishdate", "publish-date", "publish_date", "sailthru.date"),
)
_DATE_ELEMENTS = '[itemprop="datePublished"], time[pubdate], article time, .published, .entry-date'
_DATE_IN_URL = re.compile(r"/((?:19|20)\d\d[/-]\d\d[/-]\d\d)\b")
_AUTHOR_TAGS = ("author", "article:author", "byl", "dc.creator", "citation_author")
_BYLINES = '[rel="author"], [itemprop="author"], .byline, .author-name, .author'
_TITLE_PARTS = re.compile(r" (?:[-|–—·»•/]|::) ")


class Metadata:
    def __init__(self, tree: Any, things: list[Thing]) -> None:
        self._tree = tree
        self._tags: dict[str, str] = {}
        for node in tree.tags("meta"):
            get = node.attributes.get
            name = get("property") or get("name") or get("itemprop") or get("http-equiv")
            if name and (content := get("content")):
                self._tags.setdefault(name.lower(), content.strip())
        self._article = next((t for t in things if re.search("article|posting", type_of(t))), {})

    @property
    def is_article(self) -> bool:
        """Whether its markup says that the page has one main text."""
        if self._article or self._tags.get("og:type", "").lower() == "article":
            return True
        marks = 'article, main, [itemprop="articleBody"], .entry-content, .post-content'
        return "article:published_time" in self._tags or bool(self._tree.css_first(marks))

    @property
    def redirects(self) -> bool:
        return "url" in self._tags.get("refresh", "").lower()

    def title(self) -> str:
        """Less the site's name, where the page shows which part that is."""
        element = self._tree.css_first("title:not(svg title)")
        title = _line(element.text()) if element else ""
        headings = [_line(node.text()) for node in self._tree.tags("h1")[:5]]
        stated = [
            _line(self._tags.get("og:title", "")),
            _line(text_of(self._article.get("headline"))),
        ]
        for part in *headings, *stated:
            if part and title.startswith(part) and _TITLE_PARTS.match(title, len(part)):
                return part if len(part) * 2 > len(title) or self.is_article else title
        site = self._tags.get("og:site_name")
        if site and title.endswith(site) and (cut := title[: -len(site)].rstrip(" -|–—·»•/:")):
            return cut
        return title or next(filter(None, (*stated, *headings)), "")

    def url(self) -> str | None:
        link = self._tree.css_first('link[rel="canonical"]')
        for url in link and link.attributes.get("href"), self._tags.get("og:url"):
            if url and url.startswith(("http://", "https://")):
                return str(url).strip()
        return None

    def date(self, url: str | None) -> str | None:
        stated = [text_of(self._article.get("datePublished")), *map(self._tags.get, _DATE_TAGS)]
        if date := next(filter(None, map(sure_date, filter(None, stated))), None):
            return date
        if in_url := _DATE_IN_URL.search(url or ""):
            return sure_date(in_url[1])
        node = self._tree.css_first(_DATE_ELEMENTS) or self._tree.css_first("time[datetime]")
        return sure_date(node.attributes.get("datetime") or _line(node.text())) if node else None

    def byline(self) -> str:
        authors = self._article.get("author")
        names = map(text_of, authors if isinstance(authors, list) else [authors])
        candidates = [", ".join(dict.fromkeys(filter(None, names)))]
        candidates += [self._tags.get(name, "") for name in _AUTHOR_TAGS]
        if self.is_article and (node := self._tree.css_first(_BYLINES)):
            candidates.append(node.text(separator=" "))
        for candidate in candidates:
            name = re.sub(r"(?i)^(?:written |posted )?(?:by|door|von|par):? ", "", _line(candidate))
            if " " in name and len(name) < 100 and not re.search(r"[/@\d]", name):
                return name
        return ""


def _line(text: str) -> str:
    return " ".join(text.split())
