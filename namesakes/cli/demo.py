"""The demo command."""

import click

lazy from namesakes.cli.index import run_index
lazy from namesakes.cli.serve import run_server
lazy from namesakes.demo import sources, suggestions


@click.command()
@click.option(
    "--index",
    "location",
    default="./namesakes-demo",
    show_default=True,
    metavar="X",
    help="Where to keep the demo's own index.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--no-serve", is_flag=True, help="Only build the index.")
def demo(location: str, port: int, no_serve: bool) -> None:
    """Index a small collection of real text and serve it."""
    # The package's place changes from one installation to the next; its documents do not.
    run_index(location, sources(), replace=True)
    if no_serve:
        query = suggestions()[0]["query"]
        click.echo(f'Try: namesakes search "{query}" --index {location}', err=True)
        return
    run_server(location, port=port, suggestions=suggestions())
