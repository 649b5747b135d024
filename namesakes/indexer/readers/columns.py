"""Which column is which."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from namesakes.errors import BadRequest
from namesakes.text.tables import column_key

Path = tuple[str, ...]  # the keys that lead to a value in a nested row
PARENT = "parent"  # where a nested review finds the fields of the record around it

# Headings in the form of `column_key`, best first.
_HEADINGS = {
    "id": "id docid documentid articleid postid uuid guid identifier",
    "title": "title headline heading subject titel kop titre titlerendered",
    "text": "text body content fulltext articlebody bodytext plaintext maintext article story "
    "review comment message transcript tekst inhoud recensie texte contentrendered selftext "
    "reviewfull contents feedback description abstract snippet comments reviews",
    "url": "url link permalink href uri weburl sourceurl pageurl canonicalurl",
    "date": "date datum published datepublished publisheddate publishdate publicationdate pubdate "
    "publishedat publishedon unixreviewtime created createdat createddate datecreated createdutc "
    "posted postedat dateposted timestamp datetime",
    "lang": "lang language languagecode taal",
    "product": "product productname producttitle",
    "rating": "rating stars starrating ratingvalue sterren overallrating ratingsoverall userrating",
    "mentions": "mentions",
}
_THINGS = ["restaurant", "hotel", "business", "app", "item", "game", "book", "movie", "airline"]
_THINGS += ["place", "listing", "company"]
_VOTES = ["recommended", "votedup", "dorecommend", "recommend", "recommendedind", "liked", "thumbs"]
# In other tables these mean other things: a post's score, a meeting's time, an article's summary.
_REVIEW_HEADINGS = {
    "title": ["summary", "titlereview"],
    "date": ["at", "time", "timestampcreated", "submitdateandtime", "dateofreview"],
    "rating": [
        "overall",
        "score",
        "reviewerscore",
        "bubblerating",
        "ratingreview",
        "beoordeling",
        *_VOTES,
    ],
    "product": [thing + end for thing in _THINGS for end in ("name", "infoname", "title", "")]
    + ["productinfoname", "parentname", "parenttitle", "parentproduct", "parentproductname"],
}
_PRODUCT_IDS = ["asin", "parentasin", "asins", "sku", "productinfoproductid", "gmapid"]
_PRODUCT_IDS += [thing + "id" for thing in ("product", "offering", "clothing", *_THINGS)]
_SIGNS_OF_REVIEWS = {"asin", "productid", "thumbsupcount", "recommended", "votedup", "overall"}
_SAID_OF_REVIEWS = ("reviewid", "reviewerid", "reviewername", "reviewscore", "reviewerscore")
_REVIEWERS = ("user", "author", "reviewer", "profile", "customer")
_REVIEW_PREFIXES = ("reviews", "review")
_WRAPPERS = ("article", "post", "document", "doc", "news", "page", "source", "fields", "data")
_KNOWN = {heading for headings in _HEADINGS.values() for heading in headings.split()}
_NOTE = re.compile(r"(?<=[^\s(\[]) ?[(\[](?!column \d)[^()\[\]]{0,30}[)\]]$")  # "Stars (1-5)"
_STATED_SCALE = re.compile(r"(?:out of|/|\b[01] ?(?:[-–]|to)) ?(\d+)[a-z ]*[)\]]$", re.IGNORECASE)
_ENDS_LIKE_TEXT = re.compile(
    r"[\W_](?i:review|text|body|comments?|feedback)$|[a-z](?:Review|Text|Body)$"
)


class NoTextColumn(BadRequest):
    """The message lists the columns."""


def is_heading(name: str) -> bool:
    key = column_key(_NOTE.sub("", name))
    return key in _KNOWN or key.removeprefix("reviews").removeprefix("review") in _KNOWN


def is_text_heading(name: str) -> bool:
    return "text" in map_columns([(name,)], {}, required=False)[0]


def paths_in(row: Mapping[str, Any], above: Path = ()) -> Iterator[Path]:
    """Every path to a value that is not itself an object."""
    for key, value in row.items():
        if type(value) is dict and len(above) < 3:
            yield from paths_in(value, (*above, key))
        elif value is not None or not above:
            yield (*above, key)


def map_columns(
    paths: Collection[Path], given: Mapping[str, str], required: bool = True, reviews: bool = False
) -> tuple[dict[str, Path], bool]:
    """Our fields' columns, and whether they are `reviews`: as given, or by their looks."""
    mapping = {field: _named(paths, field, name) for field, name in given.items() if name}
    keys: dict[str, Path] = {}
    for path in sorted(paths, key=len):
        keys.setdefault(column_key("".join(path)), path)
    for path in paths:
        keys.setdefault(column_key(_NOTE.sub("", "".join(path))), path)

    def take(field: str, headings: list[str], prefixes: tuple[str, ...] = ("",)) -> None:
        if field not in mapping and field not in given:
            found = (keys.get(prefix + heading) for heading in headings for prefix in prefixes)
            if path := next((p for p in found if p and p not in mapping.values()), None):
                mapping[field] = path

    take("id", ["id"])
    take("text", ["text"])
    for prefixes in _REVIEW_PREFIXES, ("", *_WRAPPERS):
        for field, headings in _HEADINGS.items():
            take(field, headings.split(), prefixes)
    if required and len(alike := [p for p in paths if _ENDS_LIKE_TEXT.search(p[-1])]) == 1:
        take("text", [column_key("".join(alike[0]))])  # "Customer Review", "tweet_text"
    text = column_key("".join(mapping.get("text", ())))
    reviews = (
        reviews
        or "rating" in mapping
        or "product" in mapping
        or text.startswith(("review", "recensie"))
        or (text.endswith("review") and not text.endswith("preview"))
        or any(key in _SIGNS_OF_REVIEWS or key.startswith(_SAID_OF_REVIEWS) for key in keys)
    )
    if reviews:
        for field, further in _REVIEW_HEADINGS.items():
            take(field, further, (*_REVIEW_PREFIXES, ""))
        # A bare name is the reviewer's, unless another column is.
        if any(
            key.removeprefix("reviews").startswith(_REVIEWERS) and "name" in key for key in keys
        ):
            take("product", ["name"])
        take("product", ["title", *_PRODUCT_IDS], ("", PARENT))
    elif "score" in keys and any(thing in keys for thing in _THINGS[:5]):
        return map_columns(paths, {"rating": ".".join(keys["score"]), **given}, required)
    if required and "text" not in mapping:
        raise NoTextColumn(
            f"no column is clearly the text; choose one with --field text=COLUMN: {_list(paths)}"
        )
    return mapping, reviews


def is_vote(path: Path) -> bool:
    return column_key("".join(path)).endswith(tuple(_VOTES))


def stated_scale(path: Path) -> float | None:
    """10 for "Rating (out of 10)" and "Stars (1-10)"."""
    found = _STATED_SCALE.search(path[-1])
    return float(found[1]) if found else None


def _named(paths: Collection[Path], field: str, name: str) -> Path:
    exact = (path for path in paths if ".".join(path) == name)
    close = (path for path in paths if column_key("".join(path)) == column_key(name))
    if path := next(exact, None) or next(close, None):
        return path
    raise NoTextColumn(f"--field {field}={name}: there is no such column, only {_list(paths)}")


def _list(paths: Collection[Path]) -> str:
    names = [".".join(path)[-60:] for path in paths]
    return ", ".join(names[:60]) + (" …" if len(names) > 60 else "")


def value_at(row: Any, path: Path | None) -> Any:
    if path is None:
        return None
    for key in path:
        row = row.get(key) if type(row) is dict else None
    return row


def without(row: dict[str, Any], path: Path) -> None:
    """Take a value out of a row, copying the objects on the way: others may share them."""
    key = path[0]
    if len(path) > 1 and type(row.get(key)) is dict:
        row[key] = dict(row[key])
        without(row[key], path[1:])
        if row[key]:
            return
    row.pop(key, None)
