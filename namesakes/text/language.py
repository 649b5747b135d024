"""Tells which language a text is in."""

import re

import pycld2

_SAMPLE = 240  # characters from each of three places
_LEAST_WORDS = 4  # besides names, to believe in a language that has no model
_LEAST_DUTCH_LETTERS = 7  # Dutch has a model, so missing it costs more than a false alarm
_CAPITALISED = r"[A-ZÀ-Þ](?:\.|[^\W\dA-Z_][\w'’-]{0,40}+)"
# Capitalised words in a run, with their particles, or alone anywhere but at a sentence's start.
_NAME = re.compile(
    rf"\b{_CAPITALISED}(?:,?(?: [a-z]{{2,3}}){{0,2}} {_CAPITALISED})+|(?<=[^.!?] ){_CAPITALISED}"
)
# CLD2 refuses control characters, surrogates and non-characters.
_REFUSED = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0010ffff]")
_NOT_LATIN = re.compile("[\u0370-\u1dff\u3040-\ud7ff]")
# CLD2 has some outdated codes, and often takes a little Dutch for Afrikaans.
_CODES = {"af": "nl", "iw": "he", "jw": "jv", "zh-Hant": "zh"}


def detect_language(text: str) -> str:
    """An ISO 639-1 code. A text that is too short or unclear counts as English."""
    if len(text) > 3 * _SAMPLE:
        step = len(text) // 4
        text = " ".join(text[at * step : at * step + _SAMPLE] for at in (1, 2, 3))
    text = _REFUSED.sub(" ", text)
    code = _guess(text)
    if code == "en":
        return code
    if code and len(_NOT_LATIN.findall(text)) > len(text) / 4:
        return code
    # Names, menus and addresses look like any language, so ask again without them.
    words = [word for word in _NAME.sub("", text).split() if word.strip(".,!?").isalpha()]
    second = _guess(" ".join(words), best_effort=True)
    if second == "nl" and sum(map(len, words)) >= _LEAST_DUTCH_LETTERS:
        return second
    confirmed = code in (second, "nl") and len(words) >= _LEAST_WORDS
    return code if code and confirmed else "en"


def _guess(text: str, best_effort: bool = False) -> str | None:
    _, _, languages = pycld2.detect(text, isPlainText=True, bestEffort=best_effort)
    code: str = _CODES.get(languages[0][1], languages[0][1])
    return code if len(code) == 2 and code != "un" else None
