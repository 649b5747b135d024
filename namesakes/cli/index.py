"""Commands that put documents in and take them out."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
lazy from concurrent.futures import Executor

import click

import namesakes
from namesakes.cli.options import index_option, print_json
from namesakes.cli.terminal import counted
lazy from namesakes.api.writing import preview_sources, require_sources
lazy from namesakes.cli.reporting import print_summary, progress_display
lazy from namesakes.indexer.summary import Summary
lazy from namesakes.indexer.workers import relax_garbage_collection
lazy from namesakes.plugin.dask import dask_executor


def parse_fields(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> Any:
    if bad := [pair for pair in pairs if "=" not in pair]:
        raise click.BadParameter(f"{bad[0]!r} is not of the form text=body")
    return dict(pair.split("=", 1) for pair in pairs)


@click.command()
@click.argument("sources", nargs=-1, metavar="SOURCE...")
@index_option
@click.option("--kb", metavar="FILE_OR_DIR", help="Link to this knowledge base from now on.")
@click.option(
    "--field",
    "fields",
    multiple=True,
    callback=parse_fields,
    metavar="OURS=THEIRS",
    help="Read a column as text, title, id, url, date, lang, product or rating.",
)
@click.option("--lang", metavar="L", help="The documents' language, instead of detecting it.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read 01/02/2024.")
@click.option("--product", help="The product of reviews that name none.")
@click.option("--rating-scale", type=click.FloatRange(1), metavar="N", help="The best rating.")
@click.option("--id-prefix", default="", help="Put this before each document's ID.")
@click.option(
    "--replace", is_flag=True, help="Overwrite documents of other sources with equal IDs."
)
@click.option("--sync", is_flag=True, help="Remove documents that have left these sources.")
@click.option("--dry-run", is_flag=True, help="Show how the sources would be read; store nothing.")
@click.option("--workers", type=click.IntRange(1), metavar="N", help="Default: every core.")
@click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")
@click.option("--facet", "facets", multiple=True, metavar="FIELD", help="A field to filter by.")
@click.option("--model", metavar="NAME", help="Tag with this installed spaCy pipeline.")
@click.option("--topics", metavar="DIR", help="Use topics made by `namesakes train`.")
@click.option("--linker", metavar="NAME", help="learned, tagme, aida, kea, prior or topics.")
@click.option("--linker-weights", metavar="FILE", help="Weights made by `namesakes tune`.")
@click.option("--snippets", metavar="NAME", help="learned, two-step or strongest.")
def index(
    sources: tuple[str, ...], location: str, dry_run: bool, scheduler: str | None, **options: Any
) -> None:
    """Index files, folders, or - for standard input."""
    options["facets"] = tuple(filter(None, options["facets"])) if options["facets"] else None
    remembered = ("kb", "model", "topics", "linker", "linker_weights", "snippets", "facets")
    if not sources and all(options[name] is None for name in remembered):
        raise click.UsageError("Name a file or folder to index, or - for standard input.")
    require_sources(sources)
    if dry_run:
        with progress_display() as progress:
            summary = preview_sources(sources, location, progress, **options)
        print_summary(summary, None)
    else:
        with chosen_executor(scheduler, options) as executor:
            summary = run_index(location, sources, executor=executor, **options)
    click.get_current_context().exit(1 if summary.problems else 0)


def run_index(location: str, sources: Any, **options: Any) -> Summary:
    relax_garbage_collection()
    with namesakes.open(location, create=bool(sources)) as opened, progress_display() as progress:
        summary = opened.add(sources, progress=progress, **options)
        counts = opened.store.counts()
    print_summary(summary, counts)
    return summary


@contextmanager
def chosen_executor(scheduler: str | None, options: dict[str, Any]) -> Iterator[Executor | None]:
    """The Dask cluster, if one is named; `options` then get its number of workers."""
    if not scheduler:
        yield None
        return
    with dask_executor(scheduler) as cluster:
        options["workers"] = options["workers"] or cluster.size
        yield cluster


@click.command()
@index_option
def export(location: str) -> None:
    """Print every document with its annotations, as JSON lines."""
    with namesakes.open(location, create=False) as opened:
        for document in opened.export():
            print_json(document)


@click.command()
@click.argument("ids", nargs=-1, metavar="[DOC_ID]...")
@click.option("--source", metavar="PATH", help="Every document from this file or folder.")
@index_option
def remove(ids: tuple[str, ...], source: str | None, location: str) -> None:
    """Remove documents."""
    if not ids and source is None:
        raise click.UsageError("Name the documents to remove, or their --source.")
    with namesakes.open(location, create=False) as opened:
        click.echo(f"Removed {counted(opened.remove(ids, source=source), 'document')}.", err=True)
