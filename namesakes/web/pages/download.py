"""A whole result list as a file."""

import csv
import io
import re
from typing import Any

from flask import Response

from namesakes.search.results import Hit, Result
from namesakes.store.protocol import DEEPEST
from namesakes.web import parameters, responses, wording
from namesakes.web.site import Site

_FORMAT = parameters.Parameter("format", "text", "Of the file.", choices=("csv", "json"))
_BATCH = 500  # hits whose whole documents are in memory at once
_COLUMNS = "id title url date source about entity_ids snippet product rating polarity".split()
# Also after a semicolon, tab or line end, where some spreadsheets start a cell despite quotes.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[^\S\t\r\n]*"?[-=+@＝＋－＠])""")


def download(site: Site) -> Response:
    options = parameters.read([*parameters.SEARCH, _FORMAT])
    format = options.pop("format", "csv")
    with parameters.known_entities():
        result = _all_hits(site, options)
    if format == "json":
        response = responses.json(result)
    else:
        response = Response(_table(result.hits), mimetype="text/csv")
    response.headers.set("Content-Disposition", "attachment", filename=f"results.{format}")
    return response


def _all_hits(site: Site, options: dict[str, Any]) -> Result:
    options.update(limit=_BATCH, page=1)
    result = site.index.search(**options)
    hits = {hit.id: hit for hit in result.hits}
    for page in range(2, min(result.pages, DEEPEST // _BATCH) + 1):
        options["page"] = page
        hits |= {hit.id: hit for hit in site.index.search(**options).hits}
    result.hits, result.pages = list(hits.values()), 1
    return result


def _table(hits: list[Hit]) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS)
    for hit in hits:
        about = " | ".join(map(wording.who, hit.about))
        ids = " | ".join(entity.id for entity in hit.about)
        row = [hit.id, hit.title, hit.url, hit.date, hit.source, about, ids, hit.snippet.text]
        writer.writerow(map(_cell, [*row, hit.product, hit.rating, hit.polarity]))
    return out.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads accents


def _cell(value: object) -> str:
    return "" if value is None else _FORMULA.sub(r"\1'", str(value))
