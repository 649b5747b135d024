"""What searching returns. As JSON, these are the output of `--json` and of the HTTP API."""

from typing import Literal

from msgspec import Struct

from namesakes.records import Document, EntityType, Polarity, Review, Span, TextField

PreviewKind = Literal["supporting", "context", "keyword"]


class Card(Struct):
    """A canonical entity, with enough to choose it by."""

    id: str
    name: str
    type: EntityType
    label: str
    documents: int
    terms: list[str] = []
    professions: list[str] = []
    first_date: str | None = None
    last_date: str | None = None
    url: str | None = None  # in the knowledge base


class Preview(Struct):
    """A stretch of a document on one line, with "…" where a sentence was cut."""

    text: str
    kind: PreviewKind
    polarity: Polarity | None = None
    highlights: list[Span] = []  # into `text`, in order, not overlapping
    aspects: list[str] = []


class Hit(Struct):
    id: str
    title: str
    url: str | None
    date: str | None
    source: str
    score: float
    entities: list[str]  # those of `about`, then the most mentioned: ten at most
    snippet: Preview
    about: list[Card] = []  # whom the query's names and selections mean in this document
    site: str | None = None
    lang: str = ""
    product: str | None = None
    rating: float | None = None
    polarity: str | None = None  # a review's: positive, negative or mixed
    counter_snippet: Preview | None = None
    duplicate_of: str | None = None  # an earlier hit of this page with nearly the same text


class Name(Struct):
    """A name found in the query."""

    text: str  # as typed
    name: str  # as the collection spells it: "Which {name}?"
    span: Span  # in the query
    total: int  # how many entities it could mean; `choices` holds the first hundred
    choices: list[Card]
    selected: str | None = None
    automatic: bool = False  # the rest of the query chose; `choose=False` undoes that
    reason: str = ""  # why it did


class Offer(Struct):
    """A value to filter by."""

    value: str
    count: int  # documents; for the type or profession of a name's choices, entities


class Result(Struct):
    query: str
    total: int
    selected: str | None
    selections: list[str]
    unassigned: int
    entities: list[Card]
    hits: list[Hit]
    page: int = 1
    pages: int = 1
    names: list[Name] = []
    chosen: list[Card] = []  # the cards of `selections`
    did_you_mean: str | None = None  # a whole query
    absent_words: list[str] = []  # with no hits: the words that no document holds
    filters: dict[str, list[Offer]] = {}  # on request: type, profession, year and each facet
    estimated: bool = False  # the counts in `filters` come from a sample


class Suggestion(Struct):
    """An entity to pick, or with none, a name that several share."""

    query: str  # what was typed, completed
    entity: Card | None
    namesakes: int = 0


class Property(Struct):
    name: str
    value: str
    weight: float


class Topic(Struct):
    id: str
    words: list[str]
    weight: float


class Relation(Struct):
    entity: Card
    shared: int  # documents
    score: float  # Dunning's log-likelihood ratio
    documents: list[str]  # the first few; choosing both entities finds them all


class Profile(Struct):
    entity: Card
    spellings: dict[str, int]  # most documents first
    properties: list[Property]
    topics: list[Topic]
    timeline: dict[str, int]  # documents by YYYY or, over a short time, YYYY-MM; gaps hold 0
    namesakes: list[Card]
    namesakes_total: int
    related: list[Relation]
    members: list[str]  # IDs that were merged into this one
    in_kb: bool
    estimated: bool  # the timeline comes from a sample


class Place(Struct):
    """A span of a document's title or text."""

    field: TextField
    start: int
    end: int


class Decision(Struct):
    """The entity that a document's mentions were given, and why."""

    name: str
    entity: Card
    confidence: float
    reason: str
    description: str
    mentions: list[Place]
    context: list[Place]


class DocumentView(Struct):
    document: Document
    lang: str
    decisions: list[Decision]
    review: Review | None  # offsets count into the text
    facets: dict[str, list[str]]


class Doubt(Struct):
    document: str
    title: str
    decision: Decision
    snippet: Preview
    alternatives: list[Card]  # who else it might be


class SharedName(Struct):
    name: str
    entities: int
    examples: list[Card]


class Overview(Struct):
    """Somewhere to start."""

    most_mentioned: dict[str, list[Card]]  # by type
    most_ambiguous: list[SharedName]


class Meaning(Struct):
    """One entity that a name could mean, for another engine to search by."""

    id: str
    name: str
    type: EntityType
    label: str
    documents: int
    ids: list[str]  # its own and its members': a document may be stored under any
    spellings: list[str]


class ExpandedName(Struct):
    text: str
    total: int
    choices: list[Meaning]
    selected: str | None
    automatic: bool
    reason: str


class Expansion(Struct):
    query: str
    names: list[ExpandedName]
    selections: list[Meaning]
    rest: str  # the query without its names
    words: list[str]  # the rest, parsed
    phrases: list[str]
    excluded: list[str]
    words_optional: bool  # they chose an entity without occurring in its documents


class Info(Struct):
    location: str
    documents: int
    pending: int
    entities: dict[str, int]  # by type
    sources: dict[str, int]
    languages: dict[str, int]
    facets: list[str]
    first_date: str | None
    last_date: str | None
    corrections: int
