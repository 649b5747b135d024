"""Commands that correct the index."""

from collections.abc import Callable
from typing import BinaryIO

import click
lazy import msgspec

import namesakes
from namesakes.cli.options import index_option, json_option, print_json
from namesakes.cli.terminal import counted, plain
lazy from namesakes.api.index import Index
lazy from namesakes.records import Judgement


def _correct(location: str, correction: Callable[[Index], Judgement]) -> None:
    """The resulting entity's ID goes to stdout, for scripts."""
    with namesakes.open(location, create=False) as index:
        judgement = correction(index)
    click.echo(plain(f"Correction {judgement.number}: {judgement.summary}"), err=True)
    if judgement.kind in ("same", "different"):
        click.echo(plain(judgement.entities[-1]))


@click.command()
@click.argument("ids", nargs=-1, required=True, metavar="ID ID...")
@index_option
def merge(ids: tuple[str, ...], location: str) -> None:
    """These are one entity."""
    _correct(location, lambda index: index.merge(ids))


@click.command()
@click.argument("document", metavar="DOC_ID")
@click.option("--from", "origin", required=True, metavar="ID", help="Who it is now taken for.")
@click.option("--to", metavar="ID", help="Who it is. Without this, someone new.")
@click.option("--at", type=int, metavar="OFFSET", help="Only the mention at this offset.")
@index_option
def move(document: str, origin: str, to: str | None, at: int | None, location: str) -> None:
    """In this document it is someone else."""
    _correct(location, lambda index: index.move(document, origin, to, at))


@click.command()
@click.argument("document", metavar="DOC_ID")
@click.argument("id")
@index_option
def confirm(document: str, id: str, location: str) -> None:
    """In this document it is the right one."""
    _correct(location, lambda index: index.confirm(document, id))


@click.command()
@click.argument("id")
@click.argument("label", default="")
@click.option("--name", default="", help="The name to show, too or instead.")
@index_option
def rename(id: str, label: str, name: str, location: str) -> None:
    """Give an entity the label that people choose it by."""
    _correct(location, lambda index: index.rename(id, label, name))


@click.command("not-a-name")
@click.argument("id")
@click.option("--document", metavar="DOC_ID", help="Only in this document.")
@index_option
def not_a_name(id: str, document: str | None, location: str) -> None:
    """This entity is no name at all."""
    _correct(location, lambda index: index.not_a_name(id, document))


@click.command()
@click.argument("number", type=click.IntRange(1), required=False)
@index_option
def undo(number: int | None, location: str) -> None:
    """Revoke the latest correction, or the one of this number."""
    _correct(location, lambda index: index.undo(number))


@click.command()
@click.option("--import", "file", type=click.File("rb"), help="Take over what --json printed.")
@json_option
@index_option
def corrections(file: BinaryIO | None, as_json: bool, location: str) -> None:
    """List, export or import corrections."""
    with namesakes.open(location, create=file is not None) as index:
        if file:
            try:
                judgements = msgspec.json.Decoder(Judgement).decode_lines(file.read())
            except msgspec.DecodeError as error:
                raise namesakes.BadRequest(f"{file.name} holds no corrections: {error}") from None
            new = index.import_corrections(judgements)
            click.echo(f"Imported {counted(new, 'correction')}.", err=True)
            return
        for judgement in index.corrections():
            if as_json:
                print_json(judgement)
            else:
                click.echo(plain(f"{judgement.number:>4}  {judgement.time}  {judgement.summary}"))


@click.command()
@index_option
def resolve(location: str) -> None:
    """Cluster all people afresh, keeping IDs and corrections."""
    with namesakes.open(location, create=False) as index:
        outcome = index.resolve()
    click.echo(
        f"Moved: {outcome.moved:,}. New entities: {outcome.founded:,}. Merged: {outcome.merged:,}.",
        err=True,
    )
