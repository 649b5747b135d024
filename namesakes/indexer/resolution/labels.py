"""Chooses the name, terms and label by which a reader tells an entity from its namesakes."""

from collections import Counter

from namesakes.records import Entity, EntityType
from namesakes.text.countries import is_nationality
from namesakes.text.folding import fold, name_key
from namesakes.text.names import is_acronym
from namesakes.text.person_names import parse_person

_MAX_TERMS = 8
_FEW_DOCUMENTS = 2  # beyond these, a few words from its sentences say nothing of a thing
_KINDS = {"other": "name"}


def choose_name(names: dict[str, int], kind: EntityType) -> str:
    if len(names) == 1:
        return next(iter(names))

    def merit(name: str) -> tuple[bool, bool, int, bool, int]:
        whole = parse_person(name).is_full if kind == "person" else not is_acronym(name)
        return (
            not is_nationality(name_key(name)),
            whole,
            names[name],
            not name.isascii(),
            -len(name),
        )

    return max(names, key=merit)


def rank_terms(terms: dict[str, int], name: str) -> list[str]:
    """The most often seen, less those that only repeat the name or a better term."""
    ranked: list[str] = []
    said = fold(name)
    for term in sorted(terms, key=terms.__getitem__, reverse=True):
        if (folded := fold(term)) not in said:
            ranked.append(term)
            said += f" {folded}"
            if len(ranked) == _MAX_TERMS:
                break
    return ranked


def choose_label(entity: Entity, descriptions: dict[str, int]) -> str:
    """The description that the others bear out best; else what the entity is mentioned with."""
    description = _most_typical(descriptions)
    # One stray apposition does not describe a place or a company that many documents name.
    if entity.type != "person" and descriptions.get(description, 0) * 10 < entity.documents:
        description = ""
    if " " in description:
        return description
    if entity.type != "person" and entity.documents > _FEW_DOCUMENTS:
        return description or _KINDS.get(entity.type, entity.type)
    terms = [term for term in entity.terms if fold(term) not in fold(description)]
    if description:
        return f"{description} ({', '.join(terms[:2])})" if terms else description
    return f"mentioned with {', '.join(terms[:3])}" if terms else entity.type


def _most_typical(descriptions: dict[str, int]) -> str:
    if len(descriptions) <= 1:
        return next(iter(descriptions), "")
    words = {text: {word for word in fold(text).split() if len(word) > 3} for text in descriptions}
    support: Counter[str] = Counter()
    for text, count in descriptions.items():
        support.update(dict.fromkeys(words[text], count))

    def merit(text: str) -> float:
        borne_out = sum(sorted(support[word] ** 0.5 for word in words[text])[-4:])
        return float(borne_out + descriptions[text] ** 0.5 / 2 - 0.3 * max(0, len(text) / 8 - 4))

    return max(descriptions, key=merit)
