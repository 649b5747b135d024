"""The shipped review models."""

import hashlib
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

FOLDER = Path(__file__).parents[2] / "models" / "reviews"
NETWORK = FOLDER / "network.npz"
RANKER = FOLDER / "ranker.json"
VOTER = FOLDER / "votes.json"


class Ranker(Struct):
    """Logistic regressions, each as weights by feature name."""

    verdict: dict[str, float]  # is the review positive?
    sentence: dict[str, float]  # does this sentence give a reason of this polarity?
    key_phrase: float  # the latter's weight for what only the collection can tell


class Voter(Struct):
    """Logistic regressions over the features of `votes.Judged` and `votes.Side`, in their order."""

    judged: dict[str, float]
    side: dict[str, float]
    key_phrase: float


@cache
def load_voter() -> Voter:
    return msgspec.json.decode(VOTER.read_bytes(), type=Voter)


@cache
def load_ranker() -> Ranker:
    return msgspec.json.decode(RANKER.read_bytes(), type=Ranker)


@cache
def fingerprint() -> str:
    digest = hashlib.blake2b(digest_size=6)
    for path in (NETWORK, RANKER, VOTER, *sorted(FOLDER.glob("*.toml"))):
        digest.update(path.read_bytes())
    return digest.hexdigest()
