"""What a wiki article says of its subject: its type, its description and its opening."""

import re

from msgspec import Struct

from namesakes.kb.dumps.mediawiki import Page, Site
from namesakes.kb.dumps.wikitext import HEADING, Parsed
from namesakes.records import EntityType

_LEAD_LENGTH = 1000
_DESCRIPTION_LENGTH = 120
_DISAMBIGUATION = re.compile(
    r"dab|disamb|dp|(?:[\w -]+ )?disambig(?:uation)?(?: cleanup)?|hndis|geodis|numberdis|surname"
    r"|given name|begriffsklärung|homonymie|desambiguación|disambigua|пояснение|неоднозначность"
)
_DISAMBIGUATION_TITLES = (" (disambiguation)", " (doorverwijspagina)")
_PERSON_CATEGORY = re.compile(r"\d+s?(?: BCE?)? (?:births|deaths)|Living people|Geboren \d+")
_INFOBOX = re.compile(r"infobox|persondata")
# For each type, words in an infobox's name and fields that it fills in. The first match wins.
_SIGNS: dict[EntityType, tuple[str, str]] = {
    "person": ("person persoon", "birth_date birth_place geboortedatum geboorteplaats geboren"),
    "organization": (
        "organization company university party organisatie bedrijf partij",
        "headquarters industry key_people league ideology students current_members hoofdkantoor",
    ),
    "product": ("product software", "manufacturer developer fabrikant ontwikkelaar"),
    "place": (
        "settlement continent river mountain lake islands ocean gemeente plaats rivier gebergte",
        "population_total capital area_km2 elevation_m inwoners",
    ),
}
_WORD = re.compile(r"[^\W\d_]{2}")
_SENTENCE_END = re.compile(r"[a-z]{4}\. [A-Z]")
_ASIDE = re.compile(r"\s?\([^()]*\)")
_HOLLOW = re.compile(r"\s?\([\s,;]*\)|(?<=\()[\s,;]+| (?=[,;.](?: |$))")
_COPULA = re.compile(r" (?:is|was|are|were|zijn|waren) (?:(?:an?|the|een|de|het) )?")
_CLAUSE_END = re.compile(r"(?<=[\w\"]{3})[.;:](?: |$)|,? (?:who|which|whose|that|die|dat|waar) ")


class Article(Struct, array_like=True):
    title: str
    lang: str
    url: str | None
    type: EntityType | None
    description: str
    is_described: bool  # by an editor, not cut from the first sentence
    text: str
    categories: list[str]
    links: list[str]  # page IDs
    anchors: list[str]  # those in the lead, then the first of the others


def is_disambiguation(page: Page) -> bool:
    return page.title.endswith(_DISAMBIGUATION_TITLES) or any(
        map(_DISAMBIGUATION.fullmatch, page.parsed.templates)
    )


def summarise(page: Page, site: Site, most_anchors: int = 40) -> Article:
    parsed = page.parsed
    lead = _lead(parsed.text)
    anchors = dict.fromkeys(link.anchor for link in parsed.links if _WORD.search(link.anchor))
    given = next(iter(parsed.templates.get("short description", [])), "").strip().removeprefix("1=")
    given = "" if given.lower() == "none" else given
    return Article(
        title=page.title,
        lang=site.lang,
        url=site.url(page.title),
        type=_type_of(parsed),
        description=given or _describe(lead),
        is_described=bool(given),
        text=lead,
        categories=list(dict.fromkeys(parsed.categories)),
        links=list(dict.fromkeys(site.page_id(link.title) for link in parsed.links)),
        anchors=sorted(anchors, key=lambda anchor: anchor not in lead)[:most_anchors],
    )


def _lead(text: str) -> str:
    lines = text[: 20 * _LEAD_LENGTH].lstrip().lstrip(HEADING).partition(HEADING)[0].splitlines()
    prose = " ".join(" ".join(line for line in lines if not line.startswith("*")).split())
    return _cut(_HOLLOW.sub("", prose), _LEAD_LENGTH, (". ",))


def _describe(lead: str) -> str:
    """ "Ada (born 1950) is a Dutch singer who …" gives "Dutch singer"."""
    plain = _ASIDE.sub("", _ASIDE.sub("", lead))
    copula = _COPULA.search(plain, 0, 250)
    if not copula or _SENTENCE_END.search(plain, 0, copula.start()):
        return ""
    clause = _CLAUSE_END.split(plain[copula.end() :], maxsplit=1)[0]
    return _cut(clause, _DESCRIPTION_LENGTH, (", ", " and ", " en ")).rstrip("., ")


def _cut(text: str, length: int, boundaries: tuple[str, ...]) -> str:
    if len(text) <= length:
        return text
    end = max(text.rfind(boundary, length // 8, length) for boundary in boundaries)
    return text[: end + 1] if end > 0 else text[:length].rsplit(" ", 1)[0]


def _type_of(parsed: Parsed) -> EntityType | None:
    if any(map(_PERSON_CATEGORY.fullmatch, parsed.categories)):
        return "person"
    infobox = next(filter(_INFOBOX.match, parsed.templates), "")
    fields = (field.partition("=") for field in parsed.templates.get(infobox, []))
    filled = {name.strip().lower().replace(" ", "_") for name, _, value in fields if value.strip()}
    for kind, (words, telling) in _SIGNS.items():
        if set(infobox.split()) & set(words.split()) or filled & set(telling.split()):
            return kind
    return None
