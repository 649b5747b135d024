"""The README and the manual, run as a newcomer would: from a wheel, in an empty folder."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from namesakes.cli import cli

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(<!-- not run: [^\n]+ -->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def run(command, folder, environment=None):
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, f"{command[-1]}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}"
    return done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """An environment in which `namesakes` is the wheel's, and a folder with the demo's index."""
    home = tmp_path_factory.mktemp("wheel")
    run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", home], ROOT)
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target"]
    run([*install, "site", *home.glob("*.whl")], home)
    path = [str(home / "site" / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]
    environment = os.environ | {
        "PATH": os.pathsep.join(path),
        "PYTHONPATH": str(home / "site"),
        "NAMESAKES_INDEX": "namesakes-demo",
        "XDG_CACHE_HOME": str(home / "cache"),
    }
    where = run(["python", "-c", "import namesakes; print(namesakes.__file__)"], home, environment)
    assert where.startswith(str(home))
    run(["namesakes", "demo", "--no-serve"], home, environment)
    return environment, home / "namesakes-demo"


def runnable(page):
    return [
        (kind, code)
        for excused, kind, code in BLOCK.findall(page.read_text())
        if kind in ("sh", "console", "python") and not excused
    ]


@pytest.mark.parametrize("page", [*filter(runnable, PAGES)], ids=lambda page: page.name)
def test_the_examples_run_and_print_what_is_shown(page, installed, tmp_path):
    environment, demo = installed
    shutil.copytree(demo, tmp_path / demo.name)
    for kind, code in runnable(page):
        if kind == "console":
            for example in code.split("$ ")[1:]:
                command, *shown = example.splitlines()
                printed = " ".join(run(["bash", "-c", command], tmp_path, environment).split())
                for line in shown:
                    assert " ".join(line.replace("…", "").split()) in printed
        else:
            shell = ["python", "-c"] if kind == "python" else ["bash", "-eo", "pipefail", "-c"]
            run([*shell, code], tmp_path, environment)


def commands(group, prefix="namesakes"):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield f"{prefix} {name}", command
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")


def test_every_command_option_and_variable_is_documented():
    manual = "\n".join(page.read_text() for page in PAGES)
    source = "\n".join(path.read_text() for path in (ROOT / "namesakes").rglob("*.py"))
    wanted = set(re.findall(r"NAMESAKES_[A-Z_]+", source))
    for name, command in commands(cli):
        options = (one for one in command.params if isinstance(one, click.Option))
        wanted.update([name], (max(one.opts, key=len) for one in options))
    assert {word for word in wanted if not re.search(rf"{word}(?![\w-])", manual)} == set()


@pytest.mark.parametrize("page", [*PAGES, ROOT / "NOTICE.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text())
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
