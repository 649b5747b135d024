"""Tells which language a text is in."""

import re

import pycld2

_SAMPLE = 240  # characters from each of three places
# Lower-case words needed. We have a model for Dutch, so missing it costs more.
_LEAST_WORDS = 5
_LEAST_WORDS_DUTCH = 3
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
    words = [word for word in text.split() if word.islower() and word.strip(".,!?").isalpha()]
    second = _guess(" ".join(words), best_effort=True)
    if second == "nl" and len(words) >= _LEAST_WORDS_DUTCH:
        return second
    return code if code and code == second and len(words) >= _LEAST_WORDS else "en"


def _guess(text: str, best_effort: bool = False) -> str | None:
    _, _, languages = pycld2.detect(text, isPlainText=True, bestEffort=best_effort)
    code: str = _CODES.get(languages[0][1], languages[0][1])
    return code if len(code) == 2 and code != "un" else None
