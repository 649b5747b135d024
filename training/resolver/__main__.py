"""Needs the `training` extra. `settings.json` is chosen by `python -m benchmarks.resolver tune`."""

import argparse
from pathlib import Path

from training.corpus import DATA, MODELS
from training.resolver.embeddings import write_embeddings
from training.resolver.lexicon import write_lexicon
from training.resolver.people import gather
from training.resolver.scorer import fit, write_scorer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    data, out = parser.parse_args().data, MODELS / "resolver"
    write_lexicon(data, out)
    write_embeddings(out)
    write_scorer(fit(gather(data)), out)


if __name__ == "__main__":
    main()
