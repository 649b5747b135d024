"""A small collection of real text to try things on. CREDITS.md says whose it is."""

import json
from pathlib import Path

_FOLDER = Path(__file__).parent


def sources() -> list[Path]:
    return sorted(_FOLDER.glob("*.jsonl.gz"))


def suggestions() -> list[dict[str, str]]:
    """Each has a "query", and says what that "shows"."""
    found: list[dict[str, str]] = json.loads((_FOLDER / "suggestions.json").read_bytes())
    return found
