"""What readers take and give."""

from msgspec import Struct

from namesakes.errors import BadRequest
from namesakes.records import Document, Problem

FIELDS = ("id", "title", "text", "url", "date", "lang", "product", "rating", "mentions")
MAX_TEXT = 20_000_000  # characters: annotating takes about 130 bytes for each
TOO_LONG = f"its text is longer than the limit of {MAX_TEXT:,} characters"


class ReadOptions(Struct, frozen=True):
    fields: dict[str, str] = {}  # ours → their column, a dotted path if nested; "" for none
    lang: str | None = None  # for documents that give none
    product: str | None = None  # likewise
    rating_scale: float | None = None  # the best rating; by default told from the column
    id_prefix: str = ""
    date_order: str | None = None  # "dmy" or "mdy"; by default told from the column
    exclude: tuple[str, ...] = ()  # paths that are never read

    def __post_init__(self) -> None:
        for field in self.fields:
            if field not in FIELDS:
                raise BadRequest(f"--field: {field!r} is not one of {', '.join(FIELDS)}")
        if self.date_order not in (None, "dmy", "mdy"):
            raise BadRequest(f"--date-order is dmy or mdy, not {self.date_order!r}")
        if self.rating_scale is not None and not 0 < self.rating_scale < float("inf"):
            raise BadRequest("--rating-scale is the best possible rating, such as 5, 10 or 100")


class Raw(Struct, frozen=True):
    """A single document's bytes, for a worker to parse."""

    kind: str  # html, text, markdown, pdf, word or mail
    data: bytes
    id: str
    source: str
    file: str  # for messages: the source, or a member of it
    position: str = ""
    url: str | None = None
    captured: str | None = None
    charset: str | None = None  # as a server declared it
    depth: int = 0  # how many archives and messages it is inside


class Skipped(Struct, frozen=True):
    """A record that simply holds no document."""

    reason: str


class Columns(Struct, frozen=True):
    """Which column of a file was read as what."""

    file: str
    mapping: dict[str, str]  # ours → theirs
    notes: tuple[str, ...] = ()  # "ratings out of 10"

    def __str__(self) -> str:
        pairs = [ours if ours == theirs else f"{theirs} as {ours}" for ours, theirs in self._pairs]
        return f"{self.file}: {'; '.join([', '.join(pairs), *self.notes])}"

    @property
    def _pairs(self) -> list[tuple[str, str]]:
        return [(field, self.mapping[field]) for field in FIELDS if field in self.mapping]


class Advance(Struct, frozen=True):
    """How many more of a source's bytes on disk have been read."""

    bytes: int


Parsed = Document | Skipped | Problem
Item = Parsed | Raw | Columns | Advance
