"""However a run ends, the same command finishes it, with the same result as an unbroken one."""

import json
import os
import re
import signal
import subprocess
import sys

import psutil
import pytest

import namesakes
from tests.samples import NAMESAKES

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals and limits")
COUNT, BATCH, WAVE = 400, 20, 100

# The command, in small batches. It can wait before some call of a function, for a blow to land.
COMMAND = f"""
import itertools, os, pkgutil, signal, sys
from namesakes.cli import main
from namesakes.indexer import pipeline

signal.signal(signal.SIGINT, signal.default_int_handler)
pipeline._BATCH_ITEMS, pipeline._WAVE_RECORDS = {BATCH}, {WAVE}
if moment := os.environ["MOMENT"]:
    place, name, number = moment.split()
    owner, calls = pkgutil.resolve_name(place), itertools.count(1)
    function = getattr(owner, name)

    def waiting(*arguments):
        if next(calls) == int(number):
            print(flush=True)
            sys.stdin.readline()
        return function(*arguments)

    setattr(owner, name, waiting)
main()
"""
WRITER = "namesakes.store.embedded.writer"
WORKERS_STARTING = "loky:ProcessPoolExecutor submit 2"
ANNOTATING = f"{WRITER}:EmbeddedWriter stage 4"
IN_A_TRANSACTION = f"{WRITER} _write_entities 3"  # the settings and one wave are in
SEARCH_INDEX_BEHIND = f"namesakes.store.embedded.fulltext as_json {WAVE + 10}"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("source") / "documents.jsonl"
    with path.open("w") as file:
        for n in reversed(range(COUNT)):
            text = NAMESAKES[n % 4]["text"].replace("Ruiz", f"Ru{'bcdfg'[n % 5]}iz")
            print(json.dumps({"id": f"{n:05}", "text": f"{text} It is note {n}."}), file=file)
    return path


def start(source, folder, workers=1, moment="", seed=1, **options):
    arguments = ["index", source, "--index", folder, "--workers", str(workers)]
    settings = {"PYTHONHASHSEED": str(seed), "NAMESAKES_DEBUG": "", "MOMENT": moment}
    return subprocess.Popen(
        [sys.executable, "-c", COMMAND, *arguments],
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
        text=True,
        env=os.environ | settings,
        start_new_session=True,
        **options,
    )


def exported(folder):
    with namesakes.open(folder, create=False) as index:
        documents = list(index.export())
        assert index.search("note").total == len(documents)
        return documents


@pytest.fixture(scope="module")
def unbroken(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    start(source, folder, seed=2).communicate()
    documents = exported(folder)
    assert len(documents) == COUNT
    return documents


def finish(source, folder, unbroken):
    """Returns how many documents did not have to be annotated again."""
    whole = {document["id"]: document["mentions"] for document in unbroken}
    assert all(document["mentions"] == whole[document["id"]] for document in exported(folder))
    again = start(source, folder)
    kept = re.search(r"(\d+) unchanged", again.communicate()[1])
    assert again.returncode == 0
    assert exported(folder) == unbroken
    return int(kept[1]) if kept else 0


def kill(process):
    process.kill()


def interrupt(process):
    os.killpg(process.pid, signal.SIGINT)


def kill_a_worker(process):
    children = psutil.Process(process.pid).children()
    next(child for child in children if "LokyProcess" in " ".join(child.cmdline())).kill()


@pytest.mark.parametrize(
    ("moment", "workers", "blow", "status", "message", "done"),
    [
        (ANNOTATING, 2, kill, -signal.SIGKILL, "", 3 * BATCH),
        (ANNOTATING, 2, kill_a_worker, 2, "a worker process died", 3 * BATCH),
        (WORKERS_STARTING, 2, interrupt, 130, "Interrupted", 0),
        (IN_A_TRANSACTION, 1, kill, -signal.SIGKILL, "", COUNT),
        (IN_A_TRANSACTION, 1, interrupt, 130, "Interrupted", COUNT),
        (SEARCH_INDEX_BEHIND, 1, kill, -signal.SIGKILL, "", COUNT),
    ],
)
def test_a_broken_run_is_finished_by_the_same_command(
    source, unbroken, tmp_path, moment, workers, blow, status, message, done
):
    process = start(source, tmp_path, workers, moment)
    assert process.stdout.readline(), process.communicate()[1]
    children = psutil.Process(process.pid).children(recursive=True)
    assert bool(children) == (workers > 1)
    blow(process)
    said = process.communicate(timeout=120)[1]
    assert message in said and "Traceback" not in said
    assert process.returncode == status
    _, alive = psutil.wait_procs(children, timeout=2)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    assert finish(source, tmp_path, unbroken) >= done


def test_a_disk_that_fills_up_is_named_and_loses_nothing(source, unbroken, tmp_path):
    import resource

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (800_000, 800_000))

    process = start(source, tmp_path, preexec_fn=limit_file_size)
    message = process.communicate()[1]
    assert process.returncode == 2
    assert "disk" in message and "unexpected" not in message
    assert finish(source, tmp_path, unbroken) > 0


def test_a_second_writer_is_refused(source, empty_index):
    with empty_index.store.writer():
        process = start(source, empty_index.store.location)
        message = process.communicate()[1]
    assert process.returncode == 2
    assert "writing" in message
