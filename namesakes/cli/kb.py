"""`namesakes kb`: building a knowledge base, and looking into one."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click
lazy from rich import progress as rich
lazy from rich.console import Console

from namesakes.cli.options import json_option, print_json
from namesakes.cli.terminal import counted, plain
from namesakes.errors import NotFound
lazy from namesakes.api.knowledge import could_be_meant
lazy from namesakes.kb import KnowledgeBase, building
lazy from namesakes.store import open_store
lazy from namesakes.text.folding import name_key


@click.group()
def kb() -> None:
    """Build a knowledge base, or look a name up in one."""


@kb.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=Path)
@click.option("--out", required=True, type=Path, metavar="DIR", help="The folder to build it in.")
@click.option(
    "--lang",
    "langs",
    multiple=True,
    metavar="L",
    help="Take Wikidata's names in this language; repeat for more, the main one first. "
    "[default: those of the Wikipedia dumps, else en]",
)
@click.option("--for-index", metavar="X", help="Keep only what this index's names could mean.")
def build(
    sources: tuple[Path, ...], out: Path, langs: tuple[str, ...], for_index: str | None
) -> None:
    """Build from MediaWiki XML dumps, Wikidata JSON dumps, or entries in JSON lines or CSV.

    After an interruption, the same command carries on where it stopped.
    """
    keep = None
    if for_index:
        with closing(open_store(for_index)) as store:
            keep = could_be_meant(store)
    with progress_bars() as progress:
        report = building.build(sources, out, langs=langs, keep=keep, progress=progress)
    for problem in report.problems:
        click.echo(plain(f"Left out: {problem}"), err=True)
    notes = [f"{counted(report.entries, 'entry', 'entries')} in {out}"]
    if keep:
        notes.append(f"{report.left_out:,} others have no name in the index")
    if report.resumed:
        notes.append("carried on from an interrupted build")
    if report.skipped:
        shown = "" if report.skipped == len(report.problems) else ", the first of them listed above"
        notes.append(f"{report.skipped:,} skipped{shown}")
    click.echo("; ".join(notes) + ".", err=True)
    if report.skipped:
        raise SystemExit(1)


@kb.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.argument("name", required=False)
@json_option
def show(folder: Path, name: str | None, as_json: bool) -> None:
    """Show what a NAME, surname or ID can mean. Without one, list every entry.

    With --json the lines are whole entries, in the form that --kb and `kb build` read.
    """
    with KnowledgeBase.open(folder) as base:
        entries, priors = base.scan(), {}
        if name is not None:
            if meanings := base.meanings(name_key(name)):
                priors = {candidate.id: candidate.prior for candidate in meanings.candidates}
            people = (one.id for each in base.people([name_key(name)]).values() for one in each)
            if not (found := base.entries([name, *(priors or people)])):
                raise NotFound(f"no entry in {folder} has the name or ID {name!r}")
            entries = iter(found.values())
        for entry in entries:
            if as_json:
                print_json(entry)
            else:
                prior = [f"{priors[entry.id]:.0%}"] if entry.id in priors else []
                cells = [entry.id, entry.name, entry.type or "", entry.description, *prior]
                click.echo("\t".join(map(plain, cells)))


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    """A bar for each step on a terminal; in a log, a line every half minute."""
    console = Console(stderr=True)
    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.TimeRemainingColumn(elapsed_when_finished=True),
    )
    tasks: dict[str, rich.TaskID] = {}
    pause = 0.1 if console.is_terminal else 30
    due = time.monotonic() + pause

    def update(step: str, done: int, total: int) -> None:
        nonlocal due
        if step not in tasks:
            tasks[step] = bars.add_task(plain(step), total=total)
            if not console.is_terminal:
                click.echo(plain(step), err=True)
        if (is_due := time.monotonic() >= due) or done == total:
            due = time.monotonic() + pause
            bars.update(tasks[step], completed=done)
            if is_due and not console.is_terminal:
                click.echo(f"{plain(step)}: {done / max(total, 1):.0%}", err=True)

    with rich.Progress(*columns, console=console, disable=not console.is_terminal) as bars:
        yield update
