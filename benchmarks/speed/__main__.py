"""Measures speed and memory, and prints Markdown tables. Run it on an otherwise idle machine."""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.speed import indexing, peer, queries, serving
from benchmarks.speed.bench import LARGE, MEDIUM, Bench
from benchmarks.speed.corpora import Corpora
from training.corpus import DATA


def prepare(bench: Bench) -> None:
    """Write the collections and Whoosh's index, which later runs find in the cache."""
    bench.corpora.prepare(MEDIUM, LARGE)
    bench.whoosh_index()


# Those that change the large index come last.
PARTS: dict[str, Callable[[Bench], None]] = {
    "prepare": prepare,
    "index": indexing.against_peer,
    "kb": indexing.with_knowledge,
    "growth": indexing.growth,
    "queries": queries.through_python,
    "whoosh": queries.against_whoosh,
    "start": queries.starting,
    "http": serving.over_http,
    "changes": queries.small_changes,
    "load": serving.under_load,
}
_WITH_PEER = {"prepare", "index", "whoosh"}


def main() -> None:
    listed = "\n".join(f"  {name:9}{part.__doc__}" for name, part in PARTS.items())
    options = argparse.ArgumentParser(
        prog="python -m benchmarks.speed",
        description=__doc__,
        epilog=f"parts:\n{listed}\n\n{peer.__doc__}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = options.add_argument
    add("parts", nargs="*", metavar="PART", help="default: all")
    add("--scale", type=float, default=1.0, help="multiplies every size; targets are for 1")
    add("--workers", type=int, default=os.cpu_count() or 1, help="for both sides")
    add("--peer-python", default=sys.executable, help="an interpreter with the stock stack")
    add("--data", type=Path, default=DATA)
    add("--cache", type=Path, default=Path("build/speed"), help="for collections and indexes")
    add("--reuse", action="store_true", help="query the indexes that an earlier run built")
    given = options.parse_args()
    chosen = set(given.parts or PARTS)
    if unknown := chosen - PARTS.keys():
        options.error(f"no such part: {', '.join(sorted(unknown))}")
    # For both sides: workers are processes, and threads in each would only compete.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    corpora = Corpora(given.data.resolve(), given.cache.resolve(), given.scale)
    peer_python = given.peer_python
    if os.sep in peer_python:  # peers run from the checkout's root
        peer_python = str(Path(peer_python).absolute())
    with tempfile.TemporaryDirectory(dir=corpora.folder) as scratch:
        bench = Bench(corpora, Path(scratch), given.workers, peer_python, given.reuse)
        if chosen & _WITH_PEER:
            bench.require_peer()
        for name, part in PARTS.items():
            if name in chosen:
                part(bench)


if __name__ == "__main__":
    main()
