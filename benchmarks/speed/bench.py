"""What the parts of one run share: settings, collections, and indexes that are built once."""

import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.speed.corpora import Corpora
from benchmarks.speed.measuring import NAMESAKES, Run, run

LARGE, MEDIUM = 1_000_000, 100_000  # short documents


@dataclass
class Bench:
    corpora: Corpora
    scratch: Path
    workers: int
    peer_python: str
    reuse: bool  # an earlier run's indexes will do for the parts that only query them
    _built: dict[int, Run] = field(default_factory=dict)

    def index(self, out: Path, *arguments: object) -> Run:
        """Status 1 is allowed: a real crawl has unreadable pages."""
        command = (NAMESAKES, "index", *arguments, "--index", out, "--workers", self.workers)
        return run(*command, statuses=(0, 1))

    def peer(self, *arguments: object) -> Run:
        return run(self.peer_python, "-m", "benchmarks.speed.peer", *arguments)

    def require_peer(self) -> None:
        command = [self.peer_python, "-c", "import en_core_web_sm, fastwarc, resiliparse, whoosh"]
        if (
            not shutil.which(self.peer_python)
            or subprocess.run(command, capture_output=True).returncode
        ):
            raise SystemExit(
                f"{self.peer_python} lacks the stock stack; see --peer-python under --help"
            )

    def fresh(self, name: str) -> Path:
        shutil.rmtree(self.scratch / name, ignore_errors=True)
        return self.scratch / name

    def build_short(self, size: int) -> Run:
        if size not in self._built:
            folder = self._short_folder(size)
            _finished(folder).unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            self._built[size] = self.index(folder, self.corpora.short(size))
            _finished(folder).touch()
        return self._built[size]

    def short_index(self, size: int) -> Path:
        if not (self.reuse and _finished(self._short_folder(size)).exists()):
            self.build_short(size)
        return self._short_folder(size)

    def whoosh_index(self) -> Path:
        source = self.corpora.short(MEDIUM)
        folder = source.with_suffix(".whoosh")
        if not folder.exists():
            self.peer("index", source, self.fresh("theirs"), "--workers", 0)
            shutil.move(self.scratch / "theirs", folder)
        return folder

    def _short_folder(self, size: int) -> Path:
        return self.corpora.folder / f"index-{self.corpora.scaled(size)}"


def _finished(folder: Path) -> Path:
    return folder.with_suffix(".finished")
