import json
from xml.sax.saxutils import escape

import pytest

from namesakes.kb import KnowledgeBase
from namesakes.kb.building import build

HEAD = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="en">
<siteinfo><dbname>enwiki</dbname><base>https://en.wikipedia.org/wiki/Main_Page</base>
<case>first-letter</case><namespaces><namespace key="0"/><namespace key="1">Talk</namespace>
<namespace key="14">Category</namespace></namespaces></siteinfo>
"""


@pytest.fixture
def wiki_xml():
    def make(pages):
        body = "".join(
            f"<page>\n<title>{escape(title)}</title>\n<ns>{int(title.startswith('Talk:'))}</ns>\n"
            f"<revision><text>{escape(text)}</text></revision>\n</page>\n"
            for title, text in pages.items()
        )
        return f"{HEAD}{body}</mediawiki>\n"

    return make


@pytest.fixture
def wikidata_item():
    def statement(value, rank="normal"):
        return {"mainsnak": {"datavalue": {"value": {"id": value}}}, "rank": rank}

    def make(id, label, page=None, aliases=(), lang="en", deprecated=(), **claims):
        return json.dumps(
            {
                "type": "item",
                "id": id,
                "labels": {lang: {"language": lang, "value": label}},
                "descriptions": [],
                "aliases": {"en": [{"language": "en", "value": alias} for alias in aliases]},
                "claims": {
                    code: [
                        statement(value, "deprecated" if value in deprecated else "normal")
                        for value in values.split()
                    ]
                    for code, values in claims.items()
                },
                "sitelinks": {"enwiki": {"site": "enwiki", "title": page}} if page else {},
            }
        )

    return make


@pytest.fixture
def built(tmp_path):
    """Writes the files, builds from them, and gives the knowledge base and the report."""
    opened = []

    def run(files, out="kb", **options):
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            (tmp_path / name).write_bytes(data)
        report = build([tmp_path / name for name in files], tmp_path / out, **options)
        opened.append(KnowledgeBase.open(tmp_path / out))
        return opened[-1], report

    yield run
    for kb in opened:
        kb.close()
