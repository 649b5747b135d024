"""How well namesakes are told apart. With no part named, all are run."""

import argparse
from pathlib import Path

from benchmarks.resolver import studies
from benchmarks.resolver.contexts import context_study
from benchmarks.resolver.sets import SETS, LabelledSet
from training.corpus import DATA

STUDIES = {
    "tune": studies.tune,
    "ablation": studies.ablation,
    "growth": studies.growth,
    "calibration": studies.calibration,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join([*STUDIES, "contexts"]))
    parser.add_argument("--data", type=Path, default=DATA)
    arguments = parser.parse_args()
    parts = arguments.parts or [*STUDIES, "contexts"]
    if unknown := set(parts) - {*STUDIES, "contexts"}:
        parser.error(f"no such part: {', '.join(unknown)}")
    if chosen := [STUDIES[part] for part in parts if part in STUDIES]:
        sets = {name: LabelledSet.load(arguments.data / "eval" / name) for name in SETS}
        for study in chosen:
            study(sets)
    if "contexts" in parts:
        context_study(arguments.data)


if __name__ == "__main__":
    main()
