"""How well a sentence reads when it is shown without its review."""

from collections.abc import Sequence

# These lean on the sentence before.
_CONNECTIVES = frozenset(
    "and but also so then which because however plus or besides otherwise instead therefore though"
    " en maar ook dus want bovendien verder daarna daardoor toch echter".split()
)
_COMFORTABLE = 30  # tokens


def appeal(words: Sequence[str], helpfulness: float) -> float:
    """A bonus or penalty in log-odds: it decides between sentences that both give a reason."""
    penalty = 0.04 * max(len(words) - _COMFORTABLE, 0)  # rambling
    if words[0].lower() in _CONNECTIVES:
        penalty += 0.4
    if len(words) < 5:
        penalty += 0.3
    if words[-1].startswith(("..", "…")) or words[-1] == ":":  # cut off, or only a heading
        penalty += 0.6
    return 0.4 * helpfulness - penalty
