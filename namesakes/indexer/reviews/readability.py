"""How well a sentence reads when it is shown without its review. Words come in lower case."""

import re
from collections.abc import Sequence

# These lean on the sentence before.
_CONNECTIVES = frozenset(
    "and but also so then which because however plus or besides otherwise instead therefore though"
    " en maar ook dus want bovendien verder daarna daardoor toch echter".split()
)
_HEADINGS = frozenset(
    "pro pros con cons good bad likes dislikes pluspunten minpunten voordeel nadeel".split()
)
_GLUED = re.compile(r"[a-z]{3}[A-Z][a-z]|[a-z]:[A-Za-z]")  # "great for the priceGood screen"
_COMFORTABLE = 30  # tokens


def heading_length(words: Sequence[str]) -> int:
    """How many tokens a label such as "Pros:" takes. It tells the polarity, but is not quoted."""
    if len(words) > 2 and words[1] == ":" and words[0] in _HEADINGS:
        return 2 if words[2][0].isalnum() or len(words) == 3 else 3
    return 0


def appeal(text: str, words: Sequence[str], helpfulness: float, digresses: bool) -> float:
    """A bonus or penalty in log-odds: it decides between sentences that both give a reason."""
    penalty = 0.04 * max(len(words) - _COMFORTABLE, 0)  # rambling
    if words[0] in _CONNECTIVES:
        penalty += 0.4
    if digresses:
        penalty += 0.4
    if len(words) < 5:
        penalty += 0.3
    if words[-1].startswith(("..", "…")) or words[-1] == ":":  # cut off, or only a heading
        penalty += 0.6
    if _GLUED.search(text):
        penalty += 0.8
    return 0.4 * helpfulness - penalty
