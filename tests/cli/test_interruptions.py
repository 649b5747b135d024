"""However a run ends, the same command finishes it, with the same result as an unbroken one."""

import json
import os
import re
import signal
import subprocess
import sys
import time

import psutil
import pytest

import namesakes
from namesakes.store import open_store
from tests.samples import NAMESAKES

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals and limits")
COUNT = 6000


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("source") / "documents.jsonl"
    rows = (
        {
            "id": f"{n:05}",
            "text": NAMESAKES[n % 4]["text"].replace("Ruiz", f"Ru{'bcdfgklmnp'[n % 10]}iz") + f" {n}",
        }
        for n in range(COUNT)
    )
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def start(source, folder, workers=2, **options):
    command = [sys.executable, "-m", "namesakes", "index", source, "--index", folder]
    environment = os.environ | {"PYTHONHASHSEED": str(workers), "NAMESAKES_DEBUG": ""}
    return subprocess.Popen(
        [*command, "--workers", str(workers)],
        stderr=subprocess.PIPE,
        text=True,
        env=environment,
        start_new_session=True,
        **options,
    )


def exported(folder):
    with namesakes.open(folder, create=False) as index:
        return list(index.export())


@pytest.fixture(scope="module")
def unbroken(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    start(source, folder, workers=1).communicate()
    return exported(folder)


def wait_until(folder, reached):
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        try:
            store = open_store(folder)
        except namesakes.NamesakesError:
            time.sleep(0.02)
            continue
        counts = store.counts()
        store.close()
        if reached(counts):
            return
        time.sleep(0.02)
    pytest.fail("the run never got that far")


def assert_finishes(source, folder, unbroken):
    whole = {document["id"]: document for document in unbroken}
    assert all(document == whole[document["id"]] for document in exported(folder))
    again = start(source, folder)
    summary = again.communicate()[1]
    assert again.returncode == 0
    assert exported(folder) == unbroken
    return summary


def kill(process):
    process.kill()


def interrupt(process):
    os.killpg(process.pid, signal.SIGINT)


def kill_a_worker(process):
    children = psutil.Process(process.pid).children()
    max(children, key=lambda child: child.memory_info().rss).kill()


def while_annotating(counts):
    return counts.pending > 0


def while_resolving(counts):
    return counts.documents > 0


@pytest.mark.parametrize(
    ("moment", "blow", "status"),
    [
        (while_annotating, kill, -signal.SIGKILL),
        (while_resolving, kill, -signal.SIGKILL),
        (while_annotating, interrupt, 130),
        (while_annotating, kill_a_worker, 2),
    ],
)
def test_a_broken_run_is_finished_by_the_same_command(
    source, unbroken, tmp_path, moment, blow, status
):
    process = start(source, tmp_path)
    wait_until(tmp_path, moment)
    children = psutil.Process(process.pid).children(recursive=True)
    blow(process)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == status
    _, alive = psutil.wait_procs(children, timeout=5)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    assert re.search(r"[1-9][\d,]* unchanged", assert_finishes(source, tmp_path, unbroken))


def test_a_disk_that_fills_up_is_named_and_loses_nothing(source, unbroken, tmp_path):
    import resource

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, 3_000_000))

    process = start(source, tmp_path, preexec_fn=limit_file_size)
    message = process.communicate()[1]
    assert process.returncode == 2
    assert "disk" in message
    assert "unexpected" not in message
    assert_finishes(source, tmp_path, unbroken)


def test_a_second_writer_is_refused(source, empty_index):
    with empty_index.store.writer():
        process = start(source, empty_index.store.location)
        message = process.communicate()[1]
    assert process.returncode == 2
    assert "writing" in message
