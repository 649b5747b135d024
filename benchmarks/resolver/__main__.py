"""How well namesakes are told apart. With no part named, all are run."""

import argparse
from pathlib import Path

from benchmarks.resolver import studies
from benchmarks.resolver.contexts import context_study
from benchmarks.resolver.sets import load_sets
from training.corpus import DATA

STUDIES = {
    "tune": studies.tune,
    "ablation": studies.ablation,
    "growth": studies.growth,
    "calibration": studies.calibration,
}
# These annotate the documents in their own way.
FROM_DATA = {"filters": studies.filters, "contexts": context_study}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join([*STUDIES, *FROM_DATA]))
    parser.add_argument("--data", type=Path, default=DATA)
    arguments = parser.parse_args()
    parts = arguments.parts or [*STUDIES, *FROM_DATA]
    if unknown := set(parts) - {*STUDIES, *FROM_DATA}:
        parser.error(f"no such part: {', '.join(unknown)}")
    if chosen := [STUDIES[part] for part in parts if part in STUDIES]:
        sets = load_sets(arguments.data)
        for study in chosen:
            study(sets)
    for part in parts:
        if part in FROM_DATA:
            FROM_DATA[part](arguments.data)


if __name__ == "__main__":
    main()
