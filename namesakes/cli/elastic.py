"""Commands that move an index between stores, and annotate someone else's."""

from typing import Any

import click

import namesakes
from namesakes.cli.index import chosen_executor, index
from namesakes.cli.options import server_options
from namesakes.cli.terminal import counted, plain
lazy from namesakes.api import copying, enriching
lazy from namesakes.cli.reporting import print_summary, progress_display

_NOT_FOR_A_SITE = {"sources", "location", "sync", "dry_run", "facets", "product"}


@click.command()
@click.argument("origin", metavar="FROM")
@click.argument("destination", metavar="TO")
@server_options
def copy(origin: str, destination: str) -> None:
    """Copy an index to another folder or server.

    It keeps its IDs and corrections. FROM and TO are as for --index; TO must be new or empty.
    """
    with progress_display() as progress:
        summary = copying.copy(origin, destination, progress)
    with namesakes.open(destination, create=False) as copied:
        print_summary(summary, copied.store.counts())
    click.get_current_context().exit(1 if summary.problems else 0)


@click.command(params=[one for one in index.params if one.name not in _NOT_FOR_A_SITE])
@click.argument("url")
@click.option("--companion", metavar="X", help="Keep the entities here, not in NAME-namesakes.")
@click.option("--dry-run", is_flag=True, help="Count what would change; write nothing.")
def enrich(url: str, dry_run: bool, scheduler: str | None, **options: Any) -> None:
    """Annotate your own Elasticsearch index in place.

    URL is http(s)://host:port/NAME, an index or alias on Elasticsearch or OpenSearch. Only fields
    under namesakes.* are written. Run it again to pick up changes and corrections.
    """
    with chosen_executor(scheduler, options) as executor, progress_display() as progress:
        done = enriching.enrich(
            url, dry_run=dry_run, progress=progress, executor=executor, **options
        )
    print_summary(done.summary, done.counts)
    lines = [
        f"{'Would write' if dry_run else 'Wrote'} namesakes.* in "
        f"{counted(done.written, 'document')}. The companion index is {done.companion}"
    ]
    if done.changed_meanwhile:
        late = counted(done.changed_meanwhile, "document")
        lines.append(f"Left for the next run, as they changed meanwhile: {late}.")
    click.echo("\n".join(map(plain, lines)), err=True)
    click.get_current_context().exit(1 if done.summary.problems else 0)
