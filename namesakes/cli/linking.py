"""Commands that show how a text is linked, and fit the linker to users' own data."""

from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

import namesakes
from namesakes.cli.index import parse_fields
from namesakes.cli.options import index_option, json_option, print_json
from namesakes.cli.terminal import Screen, counted, dotted, plain
from namesakes.errors import BadRequest, NamesakesError, NotFound
from namesakes.indexer.linking.methods import METHODS
lazy from namesakes.api.knowledge import remembered_kb
lazy from namesakes.api.linking import annotate_text, opened_kb, tune_kea
lazy from namesakes.indexer.learning import documents as learning
lazy from namesakes.indexer.readers import ReadOptions
lazy from namesakes.indexer.settings import Settings
lazy from namesakes.records import Chain, Problem

_LONGEST_TEXT = 1_000_000


class _Problems(list["Problem"]):
    def report(self, problem: Problem) -> None:
        self.append(problem)
        click.echo(plain(f"Left out: {problem}"), err=True)

    def exit(self) -> None:
        click.get_current_context().exit(1 if self else 0)


@click.command()
@click.argument("text")
@click.option("--kb", type=Path, metavar="FILE_OR_DIR", help="Default: the index's.")
@index_option
@click.option("--linker", type=click.Choice(METHODS), help="Default: the index's, else learned.")
@click.option("--linker-weights", metavar="FILE", help="Weights made by `namesakes tune`.")
@click.option("--topics", metavar="DIR", help="Use topics made by `namesakes train`.")
@click.option("--lang", metavar="L", help="The text's language, instead of detecting it.")
@json_option
def annotate(
    text: str, kb: Path | None, location: str, lang: str | None, as_json: bool, **options: Any
) -> None:
    """Show the links, confidences and reasons for one text, or - for standard input."""
    text, problems = _read_text(text), _Problems()
    settings = Settings()
    with ExitStack() as stack:
        base = stack.enter_context(opened_kb(kb, problems.report)) if kb else None
        if not kb:
            try:
                index = stack.enter_context(namesakes.open(location, create=False))
                base, settings = remembered_kb(index.store), index.settings()
            except NotFound:
                source = click.get_current_context().get_parameter_source("location")
                if source != click.core.ParameterSource.DEFAULT:
                    raise
        if not base:
            click.echo("Without a knowledge base nothing is linked; give one with --kb.", err=True)
        if options["linker"] not in (None, "kea") and not options["linker_weights"]:
            options["linker_weights"] = ""
        settings = settings.updated(dict.fromkeys(Settings.__struct_fields__) | options)
        chains = annotate_text(text, base, settings, lang)
    if as_json:
        print_json({"text": text, "names": [_as_json(text, chain) for chain in chains]})
    else:
        _show(text, chains)
    problems.exit()


def _read_text(text: str) -> str:
    try:
        if text == "-":
            with click.open_file("-", encoding="utf-8-sig") as stream:
                text = stream.read(_LONGEST_TEXT + 1)
        text.encode()
    except UnicodeError as error:
        raise BadRequest("the text is not UTF-8") from error
    if len(text) > _LONGEST_TEXT:
        raise BadRequest(f"the text is over {_LONGEST_TEXT:,} characters; use `namesakes index`")
    return text


def _as_json(text: str, chain: Chain) -> dict[str, Any]:
    link = chain.link
    return {
        "name": link.name if link else chain.name,
        "type": (link and link.type) or chain.type,
        "entity": link and link.id,
        "description": link.description if link else chain.description,
        "confidence": link and link.confidence,
        "reason": link and link.reason,
        "mentions": [{"start": a, "end": b, "text": text[a:b]} for a, b in chain.mentions],
    }


def _show(text: str, chains: list[Chain]) -> None:
    screen = Screen()
    if not chains:
        click.echo("No names found.", err=True)
    for chain in chains:
        said = ", ".join(dict.fromkeys(text[start:end] for start, end in chain.mentions))
        if link := chain.link:
            screen.line((said, "bold"), " → ", (link.id, "cyan"), f"  {link.confidence:.2f}")
            screen.paragraph(dotted((link.name, link.description[:200])), indent=4)
            screen.paragraph((link.reason, "dim"), indent=4)
        else:
            screen.line(
                (said, "bold"), " → not linked  ", (dotted((chain.type, chain.description)), "dim")
            )


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@click.option("--out", required=True, type=Path, metavar="DIR", help="The folder for the model.")
@click.option(
    "--property",
    "kinds",
    multiple=True,
    metavar="FIELD",
    help="Learn a profile for each value of this field. Default: all under `properties`.",
)
@click.option("--topics", type=click.IntRange(2, 1000), metavar="N", help="Default: up to 100.")
@click.option(
    "--field",
    "fields",
    multiple=True,
    callback=parse_fields,
    metavar="OURS=THEIRS",
    help="Read a column as text, title or lang.",
)
def train(
    sources: tuple[str, ...],
    out: Path,
    kinds: tuple[str, ...],
    topics: int | None,
    fields: dict[str, str],
) -> None:
    """Learn topics and property profiles from your own documents, for `index --topics`."""
    problems = _Problems()
    options = ReadOptions(fields, exclude=(str(out),))
    documents = learning.sample_documents(sources, options, problems.report)
    click.echo(f"Learning from {counted(len(documents), 'document')} …", err=True)
    model = learning.train(documents, out, kinds, topics)
    screen = Screen()
    for number, words in enumerate(model.topics):
        screen.line((f"{number:3}  ", "dim"), " ".join(words))
    profiles = Counter(key.partition(":")[0] for key in model.properties)
    learned = ", ".join(f"{count:,} for {kind}" for kind, count in profiles.items())
    hint = "none (a --property needs two values, each in two documents or more)"
    click.echo(plain(f"{len(model.topics)} topics; profiles: {learned or hint}."), err=True)
    click.echo(plain(f"Use them with: namesakes index --topics {out}"), err=True)
    problems.exit()


@click.command()
@click.argument("source", metavar="LABELLED")
@click.option("--kb", required=True, type=Path, metavar="FILE_OR_DIR", help="The knowledge base.")
@click.option("--out", required=True, type=Path, metavar="FILE", help="Where the weights go.")
def tune(source: str, kb: Path, out: Path) -> None:
    """Find KEA's weights by grid search, on documents whose `mentions` have an `entity`."""
    if out.exists() and any(Path(each).exists() and out.samefile(each) for each in (source, kb)):
        raise BadRequest(f"--out would overwrite {out}, which is being read")
    problems = _Problems()
    with opened_kb(kb, problems.report) as base:
        weights, accuracy = tune_kea(source, base, problems.report)
    try:
        weights.write(out)
    except OSError as error:
        raise NamesakesError(f"cannot write {out}: {error.strerror}") from error
    for scorer, weight in (weights.weights | {"threshold": weights.threshold}).items():
        click.echo(f"{scorer:15}{weight:g}")
    click.echo(f"These get {accuracy:.1%} of the mentions that they were tuned on right.", err=True)
    usage = f"Use them with: namesakes index --linker kea --linker-weights {out}"
    click.echo(plain(usage), err=True)
    problems.exit()
