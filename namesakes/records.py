"""The records that every layer shares. Their encoded form is the stored format."""

from typing import Any, Literal, get_args

from msgspec import Struct

EntityType = Literal["person", "organization", "place", "product", "other"]
ENTITY_TYPES: tuple[EntityType, ...] = get_args(EntityType)
TextField = Literal["title", "text"]
Polarity = Literal["positive", "negative"]
Span = tuple[int, int]
Weights = dict[str, float]

GIVEN = 2.0  # the confidence of a type that the user gave: nothing overrules it
_TITLE_BREAK = "\n\n"


class Mention(Struct, omit_defaults=True):
    """A name that came marked with a document."""

    start: int
    end: int
    field: TextField = "text"
    type: EntityType | None = None


class Document(Struct, omit_defaults=True):
    """A document as it was read."""

    id: str
    text: str
    title: str = ""
    url: str | None = None
    date: str | None = None  # YYYY-MM-DD, or YYYY-MM or YYYY when no more is known
    lang: str | None = None
    product: str | None = None
    rating: float | None = None  # out of 5
    meta: dict[str, Any] = {}
    mentions: list[Mention] | None = None  # when given, they replace detection
    source: str = ""
    captured: str | None = None  # when a crawler fetched it: YYYY-MM-DDThh:mm:ssZ
    is_review: bool = False

    @property
    def content(self) -> str:
        """Title and text as one string. The spans of a `Chain` count into it."""
        return f"{self.title}{_TITLE_BREAK}{self.text}" if self.title else self.text

    @property
    def text_offset(self) -> int:
        """Where the text starts in `content`."""
        return len(self.title) + len(_TITLE_BREAK) if self.title else 0

    def locate(self, span: Span) -> tuple[TextField, int, int]:
        """A span of `content` as a field and offsets into that field."""
        start, end = span
        shift = self.text_offset
        return ("title", start, end) if start < shift else ("text", start - shift, end - shift)

    def quote(self, span: Span) -> str:
        """A span of `content` that lies within one field."""
        field, start, end = self.locate(span)
        return (self.title if field == "title" else self.text)[start:end]


class Link(Struct, omit_defaults=True):
    """The knowledge-base entry that a chain was linked to."""

    id: str
    name: str
    confidence: float
    reason: str = ""
    type: EntityType | None = None
    description: str = ""
    url: str | None = None


class Chain(Struct, omit_defaults=True):
    """All that one document says of one entity."""

    name: str  # its fullest spelling, tidied for display
    type: EntityType
    mentions: list[Span] = []  # names only; none for a product that only the review's field names
    context: list[Span] = []  # the r-context's sentences, in order
    description: str = ""  # "chairman of General Motors"
    topics: Weights = {}
    properties: Weights = {}  # {"profession:singer": 0.8}
    clues: bytes = b""  # the resolver's evidence: packed, weighted terms
    terms: list[str] = []  # the most telling of them, readable
    gender: Literal["m", "f", ""] = ""  # only where a title such as "Mrs" says so
    born: int = 0
    type_confidence: float = 1.0
    reviewed: bool = False  # the product that this review is of
    link: Link | None = None
    entity: str = ""  # empty while pending; may since have become a redirect
    confidence: float = 0.0
    reason: str = ""  # why it was given that entity, for people to read

    @property
    def has_given_type(self) -> bool:
        return self.type_confidence == GIVEN


class Snippet(Struct, omit_defaults=True):
    """A sentence of a review that judges something. Offsets count into the text."""

    start: int
    end: int
    polarity: Polarity
    aspects: list[str] = []
    score: float = 0.0
    sureness: list[int] = []  # for each aspect, the percentage chance that the vote is right


class Review(Struct, omit_defaults=True):
    """What a review concludes, and the sentences that say why."""

    polarity: Literal["positive", "negative", "mixed"]
    snippet: Snippet | None = None
    counter_snippet: Snippet | None = None
    opinions: list[Snippet] = []  # every sentence that gives a reason, best first
    notes: bytes = b""  # the review annotator's own, carried from annotating to choosing


class Record(Struct, omit_defaults=True):
    """A document with its annotations."""

    document: Document
    digest: str  # of the document as read, less its source and capture time
    lang: str = ""  # as given, else as detected
    chains: list[Chain] = []
    review: Review | None = None
    rejected: list[Chain] = []  # judged not to be names; kept so that this can be undone
    clues: bytes = b""  # evidence that holds for all its chains
    sketch: str = ""  # equal for near-duplicates
    facets: dict[str, list[str]] = {}  # exact values to filter by: site, lang, aspect …
    models: str = ""  # fingerprint of what annotated it

    @property
    def id(self) -> str:
        return self.document.id


class Entity(Struct, omit_defaults=True):
    """Someone or something across documents, or a redirect to one."""

    id: str
    name: str
    type: EntityType
    label: str = ""
    documents: int = 0  # its members' documents included
    spellings: dict[str, int] = {}  # with the number of documents that use each
    keys: list[str] = []  # folded names it answers to: "john f smith", "john smith", "smith"
    blocks: list[str] = []  # where the resolver looks for it
    terms: list[str] = []  # words that set it apart, best first
    topics: Weights = {}
    properties: Weights = {}
    first_date: str | None = None
    last_date: str | None = None
    in_kb: bool = False
    url: str | None = None
    redirect: str | None = None  # always to a canonical entity; a redirect has no keys or blocks
    members: list[str] = []  # the IDs that redirect here
    profile: bytes = b""  # the resolver's size-capped evidence


class Anchor(Struct, frozen=True):
    """Points at a chain in a way that outlives offsets, models and clusters."""

    document: str
    name: str  # folded
    quote: str
    entity: str  # whose it is, by this judgement


class Judgement(Struct, omit_defaults=True):
    """One entry of the append-only log of corrections."""

    number: int
    kind: Literal["same", "different", "confirmed", "label", "not_a_name", "undo"]
    time: str
    summary: str
    anchors: list[Anchor] = []  # what is judged
    others: list[Anchor] = []  # the chains that a moved one leaves and joins
    entities: list[str] = []  # the IDs concerned at the time, the destination last
    one_mention: bool = False  # the anchor is a single mention, not its whole chain
    label: str = ""
    name: str = ""  # the new name; or, folded, what is never a name from now on
    revokes: int | None = None


class Problem(Struct, frozen=True):
    """Why something in a source was left out."""

    file: str
    position: str  # "line 12", "record 3", or empty for the whole file
    cause: str

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.position, self.cause) if part)
