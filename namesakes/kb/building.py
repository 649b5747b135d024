"""Builds a knowledge base from files of entries and Wikimedia's dumps."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from msgspec import Struct

from namesakes.errors import BadRequest, NamesakesError
from namesakes.kb import layout
from namesakes.kb.dumps.staging import Progress, Staging
from namesakes.kb.sources import Source, find_sources, read_entries
from namesakes.kb.writer import Keep, Writer
from namesakes.records import Problem
lazy from namesakes.kb.dumps import counting, joining, loading, mediawiki

_MOST_PROBLEMS = 1000


class Report(Struct):
    entries: int = 0
    left_out: int = 0  # rejected by `keep`
    resumed: bool = False
    skipped: int = 0
    problems: list[Problem] = []  # the first thousand of what was skipped

    def skip(self, problem: Problem) -> None:
        self.skipped += 1
        if self.skipped <= _MOST_PROBLEMS:
            self.problems.append(problem)


def build(
    sources: Sequence[str | Path],
    out: str | Path,
    *,
    langs: Sequence[str] = (),
    keep: Keep | None = None,
    progress: Progress | None = None,
) -> Report:
    """Make `out` hold these sources' entries. Until that is done, it holds what it held before.

    An entry from a file of entries outranks one with the same ID from a dump.
    """
    folder, report = Path(out), Report()
    found = find_sources(sources, folder)
    tables = [source for source in found if source.kind == "entries"]
    dumps = [source for source in found if source.kind != "entries"]
    show = progress or (lambda *_: None)
    try:
        with (
            layout.building(folder) as work,
            closing(Writer(folder, work, keep, afresh=bool(dumps))) as writer,
        ):
            for source in tables:
                for position, entry in read_entries(source, report.skip, show):
                    if not writer.add(entry):
                        cause = f"an earlier, different entry has the ID {entry.id!r}"
                        report.skip(Problem(source.name, position, cause))
            if dumps:
                _add_dumps(dumps, langs, work, writer, report, show)
            if not writer.population:
                cause = f": {report.problems[0]}" if report.problems else ""
                raise BadRequest(f"found no entries in {', '.join(map(str, sources))}{cause}")
            show("Sorting names", 0, 1)
            writer.finish()
            show("Sorting names", 1, 1)
    except (OSError, sqlite3.DatabaseError) as error:
        raise NamesakesError(f"cannot build the knowledge base in {folder}: {error}") from error
    report.entries, report.left_out = writer.size, writer.population - writer.size
    return report


def _add_dumps(
    dumps: list[Source],
    langs: Sequence[str],
    work: Path,
    writer: Writer,
    report: Report,
    progress: Progress,
) -> None:
    wikis = [(one, mediawiki.read_site(one)) for one in dumps if one.kind == "mediawiki"]
    largest_first = sorted(wikis, key=lambda wiki: -wiki[0].size)
    langs = list(langs or dict.fromkeys(site.lang for _, site in largest_first)) or ["en"]
    sites = [f"{lang.replace('-', '_')}wiki" for lang in langs] + [site.name for _, site in wikis]
    signature = repr([layout.FORMAT, langs, *(layout.stamp(source.path) for source in dumps)])
    with closing(Staging(work, signature)) as staging:
        report.resumed = staging.resumed
        for source, site in wikis:
            loading.load_wiki(source, site, staging, progress)
        for source in dumps:
            if source.kind == "wikidata":
                loading.load_wikidata(source, langs, list(dict.fromkeys(sites)), staging, progress)
        counting.count(staging, progress)
        for entry in joining.Joiner(staging, langs).entries(progress):
            writer.add(entry)
        for problem in staging.problems():
            report.skip(problem)
