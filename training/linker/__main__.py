"""Rebuilds the linker's ranker and KEA's default weights: python -m training.linker

Run it after training.topics, training.linker.vectors and the tagger. Needs torch.
"""

import argparse
from pathlib import Path

from namesakes.indexer.linking import kea
from namesakes.indexer.linking.vectors import FOLDER
from training.corpus import DATA
from training.linker.lessons import Lesson, exercises, kea_cases, read_material, study
from training.linker.networks import fit_rounds, fit_types, save


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--out", type=Path, default=FOLDER)
    args = parser.parse_args()
    material = read_material(args.data)
    typer = fit_types(material)
    lessons: list[Lesson] = []
    cases: list[kea.Case] = []
    for exercise in exercises(material):
        with exercise.knowledge() as kb:
            lessons += study(exercise, kb, typer)
            cases += kea_cases(exercise, kb)
    save(args.out, typer, fit_rounds(lessons))
    kea.grid_search(cases)[0].write(args.out / "kea.json")


if __name__ == "__main__":
    main()
