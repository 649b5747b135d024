"""The evaluate command."""

import click
lazy from msgspec.structs import astuple

import namesakes
from namesakes.cli.options import index_option, json_option, print_json
from namesakes.cli.terminal import counted, plain
lazy from namesakes.evaluation.gold import evaluate_index, read_labels
lazy from namesakes.evaluation.pseudo import evaluate_by_renaming

_HEADINGS = ("B³ P", "B³ R", "B³ F", "purity", "inverse", "micro F1", "macro F1")


@click.command()
@click.option("--gold", metavar="FILE", help="Labels: a table of doc, name and entity.")
@click.option("--names", type=click.IntRange(1, 500), default=20, help="Shared names to make up.")
@click.option("--people", type=click.IntRange(2, 50), default=4, help="People for each of them.")
@click.option("--seed", type=int, default=0, help="Picks the people.")
@json_option
@index_option
def evaluate(
    gold: str | None, names: int, people: int, seed: int, as_json: bool, location: str
) -> None:
    """Measure how well namesakes are told apart in this index.

    Without --gold, people with uncommon names are renamed to shared ones, in memory only.
    """
    with namesakes.open(location, create=False) as index:
        if gold:
            result = evaluate_index(index.store, read_labels(gold))
        else:
            result = evaluate_by_renaming(index.store, index.settings(), names, people, seed)
    if as_json:
        print_json(result)
        return
    click.echo(f"{'':28}" + "".join(f"{heading:>9}" for heading in _HEADINGS))
    for name, scores in [*result.names.items(), ("Mean", result.mean)]:
        click.echo(f"{plain(name):28.27}" + "".join(f"{one:9.3f}" for one in astuple(scores)))
    click.echo(f"{counted(result.documents, 'document')}; name not found in {result.missed:,}.")
