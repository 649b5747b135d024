"""When two product names mean the same product.

A name with a model code ("Canon PowerShot SD500 7MP Camera (Silver)") is identified by that code
and its maker. Any other name (a hotel, an app, a book) is identified by all its words.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

lazy from wordfreq import zipf_frequency

from namesakes.text.folding import fold, folded_words, name_key


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FILLERS = _words("the a an and by de het en hotel app")
_COLOURS = _words(
    "black white silver red blue green pink purple grey gray gold orange yellow brown beige bronze"
    " violet plum charcoal dark light zwart wit zilver rood blauw groen roze grijs goud"
)
# In these names a number is an address or a brand ("Motel 6", "Inn I-95"), not a model.
_VENUES = _words(
    "hotel motel inn suites resort lodge hostel lounge airport restaurant cafe bar grill bistro"
    " street st avenue ave road rd blvd straat"
)
# A name with one of these words is another product than the same name without it.
_VARIANTS = _words(
    "pro max plus ultra mini lite air xl se fe edge slim mark mk ii iii iv v vi tab note watch gps"
    " accessory accessories"
    " case cover sleeve charger battery adapter cable strap protector mount dock grip hoes oplader"
)
_EXTRAS = re.compile(r" (?:with|w/|met|incl\w*|kit|bundle|package)(?!\w)| \+ | & \d| w/")
_FOR = re.compile(r" (?:for|voor|fits|compatible) ")
_SPEC = re.compile(
    r"(?<![\w-])\d+(?:[.,/-]\d+)*(?: ?-?(?:mp|megapixels?|[gtm]b|[gm]?hz|mm|cm|mah|inch|rpm|way"
    r"|pack|pc|oz|ml|ch|channel|watt)\b|[xpwgk]\b|\"|'')|(?<![\w-])\d+\.\d+\b|/[a-z]{1,3}\b"
)
_CODE = re.compile(r"([a-z]*)(\d(?:.*\d)?)([a-z]*)")
_HYPHEN = re.compile(r"\b([a-z]{1,3}(?=-[a-z]{0,3}\d)|[a-z]+(?=-[a-z]+\b))-")
_TAIL = re.compile(r"(?:\(| - |, )([^(),-]+)\)?$")
_PLACE_IDS = ("businessid", "hotelid", "restaurantid", "placeid", "gmapid", "offeringid")
_FAMILY = 3  # "DSC-W690" is also sold as "W690", but an "SD500" is no "D500"
_MOST_KEYS = 24
_LONGEST_HEAD = 300  # characters; a model code stands well before this


class _Model(NamedTuple):
    before: list[str]  # maker and line
    family: str  # the part of the prefix before a hyphen, which people leave out
    prefix: str
    number: str
    suffix: str
    after: list[str]


def product_block(name: str) -> str:
    """A key that all spellings of a product share, and few other products do."""
    if model := _model(name):
        return f"{model.prefix[-1:]}{model.number}"
    # Sorted letters ignore both word order and spacing.
    return "".join(sorted("".join(_plain(name)))) or name.strip()


def same_product(a: str, b: str) -> bool:
    if product_block(a) != product_block(b):
        return False
    first, second = _model(a), _model(b)
    if first and second:
        return _same_code(first, second) and _same_maker(first, second)
    one, other = _plain(a), _plain(b)
    numbers_agree = [w for w in one if w.isdigit()] == [w for w in other if w.isdigit()]
    return "".join(one) == "".join(other) or (sorted(one) == sorted(other) and numbers_agree)


def has_model(name: str) -> bool:
    return any(map(str.isdigit, name)) and _model(name) is not None


def branch(name: str, fields: Mapping[str, Any]) -> str:
    """What tells a hotel or restaurant from the others of its name: its address, else its ID."""
    if not fields:
        return ""
    found = {
        key: str(fields[column]).strip()
        for key, column in _branch_columns(tuple(fields))
        if fields[column] and isinstance(fields[column], str | int)
    }
    id = next((found[key] for key in _PLACE_IDS if key in found), "")
    # Beside a camera's name, an ID is that of one colour or shop.
    if not id and not _is_venue(name):
        return ""
    if "address" in found:
        return ", ".join(found[key] for key in ("address", "city") if key in found)
    id = id or found.get("productid", "")
    return id and f"listing {id}"


def product_keys(name: str) -> list[str]:
    """What a query may call the product, in the form of `name_key`, fullest first."""
    keys = [name_key(name)]
    if model := _model(name):
        parts = [part for part in (model.prefix, model.number + model.suffix) if part]
        codes = ["".join(parts), " ".join(parts)]
        if model.family:
            short = codes[0].removeprefix(model.family)
            codes[1:] = [short, f"{model.family} {short}"]
        line = model.before[:4]
        variant = [word for word in model.after[:2] if word in _VARIANTS]
        starts = [line, *([word] for word in line), []]
        keys += [" ".join([*start, code, *variant]) for start in starts for code in codes]
        keys += [" ".join([*line, code]) for code in codes] + codes
        keys += [" ".join(line[:2]), *line]
        if len(model.prefix) > _FAMILY and not model.family:
            keys.append(model.prefix)  # "iphone"
    else:
        words = _plain(name)
        spoken = folded_words(_head(name))
        spoken = spoken[1:] if spoken[:1] in (["the"], ["de"], ["het"]) else spoken
        keys += [" ".join(words), " ".join(spoken)]
        keys += [" ".join(spoken[:length]) for length in (4, 3, 2, 1)]
    usable = (key for key in keys if " " in key or _stands_alone(key, maker=model is not None))
    return list(dict.fromkeys([keys[0], *usable]))[:_MOST_KEYS] if keys[0] else []


@lru_cache(maxsize=4096)
def product_words(name: str) -> tuple[str, ...]:
    """The words that name the product itself, less its colour, figures and extras."""
    head = _FOR.split(_head(name))[0]
    return tuple(word for word in folded_words(_SPEC.sub(" ", head)) if word not in _COLOURS)


@lru_cache(maxsize=64)
def _branch_columns(columns: tuple[str, ...]) -> list[tuple[str, str]]:
    keys = (("".join(folded_words(column)), column) for column in columns)
    return [pair for pair in keys if pair[0] in ("address", "city", "productid", *_PLACE_IDS)]


@lru_cache(maxsize=4096)
def _is_venue(name: str) -> bool:
    return not _VENUES.isdisjoint(folded_words(_head(name)))


def _stands_alone(word: str, maker: bool) -> bool:
    """The query "quality" is not after a Quality Inn, but "apple" may be after an Apple."""
    if len(word) < 2 or word.isdigit():
        return False
    return not word.isalpha() or zipf_frequency(word, "en", "small") < (4.9 if maker else 4.2)


def _head(name: str) -> str:
    return _EXTRAS.split(fold(name[:_LONGEST_HEAD]))[0]


def _plain(name: str) -> list[str]:
    text = fold(name).strip().replace("+", " plus ")
    tail = _TAIL.search(text)
    if tail and _COLOURS.issuperset(folded_words(tail[1])):
        text = text[: tail.start()]
    words = folded_words(text)
    return [word for word in words if word not in _FILLERS] or words


@lru_cache(maxsize=4096)
def _model(name: str) -> _Model | None:
    head = re.sub(r"(?<=\w)\+(?!\w)", " plus", _head(name))
    if _is_venue(name):
        return None
    # The code in "Case for Nikon D5200" is the camera's.
    own = _SPEC.sub(" ", _FOR.split(head)[0])
    if _FOR.search(head) and not _VARIANTS.isdisjoint(folded_words(own)):
        return None
    joined = _HYPHEN.sub(r"\1", own)
    words = [word for word in folded_words(joined) if word not in _COLOURS | _FILLERS]
    codes = [(place, code) for place, word in enumerate(words) if (code := _CODE.fullmatch(word))]
    # "Nikon 1 J3" is a J3: a code with letters goes before a short bare number.
    for place, code in sorted(codes, key=lambda c: c[1][0].isdigit() and len(c[1][0]) < 3):
        prefix, number, suffix = code.groups()
        before, after = words[:place], words[place + 1 :]
        if not prefix and not suffix:
            if not before or (len(number) < 3 and not _VARIANTS.issuperset(after)):
                continue  # "Super 8 Peoria"
            prefix = before.pop()
        family = re.search(rf"\b([a-z]{{{_FAMILY}}})-[a-z]+{number}", own)
        return _Model(before, family[1] if family else "", prefix, number, suffix, after)
    return None


def _same_code(a: _Model, b: _Model) -> bool:
    short, long = sorted((a.prefix, b.prefix), key=len)
    family = long.endswith(short) and len(long) - len(short) >= _FAMILY
    suffixes_agree = a.suffix == b.suffix or any(
        not one.suffix and one.after[:1] == [other.suffix] for one, other in ((a, b), (b, a))
    )
    return (short == long or family) and suffixes_agree and _variant(a) == _variant(b)


def _variant(model: _Model) -> set[str]:
    words = [*model.before, *model.after[:3]]
    numbers = [word for word in model.after[:2] if word.isdigit()]
    return {*_VARIANTS.intersection(words), *numbers}


def _same_maker(a: _Model, b: _Model) -> bool:
    if not a.before or not b.before:
        # A short code alone ("S4") could be anyone's.
        return a.before == b.before or len(a.prefix + a.number + a.suffix) >= 4
    return any(
        word in other.after or word in other.before or word == "".join(other.before)
        for one, other in ((a, b), (b, a))
        for word in one.before
    )
