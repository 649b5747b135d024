"""The topic model, for the few queries that need it: loading it takes NumPy."""

from math import hypot
from pathlib import Path

import msgspec

from namesakes.errors import NamesakesError
from namesakes.records import Weights
from namesakes.store.protocol import Store
lazy from namesakes.text.topics import TopicModel, load_topics


def topic_model(store: Store) -> TopicModel | None:
    """The model that the index was made with; none if that was the user's own and has gone."""
    settings = store.values(["settings"]).get("settings", b"{}")
    folder = msgspec.json.decode(settings).get("topics")
    try:
        return load_topics(Path(folder) if folder else None)
    except NamesakesError:
        return None


def cosine(one: Weights, other: Weights) -> float:
    shared = sum(weight * other.get(key, 0.0) for key, weight in one.items())
    return shared / (hypot(*one.values()) * hypot(*other.values())) if shared else 0.0
