"""The commands. Each parses, calls the API and prints."""

import os
import sys
from importlib import import_module

import click

import namesakes
lazy from namesakes.cli.terminal import plain

# In the order of `--help`: each command with its module. Modules load only when they are needed.
_COMMANDS = {
    "demo": "demo",
    "index": "index",
    "search": "search",
    "who": "search",
    "reviews": "reviews",
    "serve": "serve",
    "export": "index",
    "remove": "index",
    "info": "search",
    "merge": "corrections",
    "move": "corrections",
    "confirm": "corrections",
    "rename": "corrections",
    "not-a-name": "corrections",
    "undo": "corrections",
    "corrections": "corrections",
    "resolve": "corrections",
    "kb": "kb",
    "annotate": "linking",
    "train": "linking",
    "tune": "linking",
    "evaluate": "evaluate",
    "copy": "elastic",
    "enrich": "elastic",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = import_module(f"namesakes.cli.{_COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(namesakes.__version__)
def cli() -> None:
    """Search that knows which one you mean."""


def main() -> None:
    """Exit status: 0 done, 1 done but some documents were left out, 2 could not run."""
    # Workers are processes; a thread pool in each would only compete for the same cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        status = cli.main(prog_name="namesakes", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = 2
    except click.Abort:
        click.echo("Interrupted. The same command finishes the job.", err=True)
        status = 130
    except Exception as error:
        if os.environ.get("NAMESAKES_DEBUG"):
            raise
        click.echo(f"namesakes: {plain(_explain(error))}", err=True)
        status = 2
    sys.exit(status)


def _explain(error: Exception) -> str:
    if isinstance(error, namesakes.NamesakesError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"unexpected {type(error).__name__}: {error} (NAMESAKES_DEBUG=1 shows where)"
