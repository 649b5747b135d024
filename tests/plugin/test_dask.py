import os

import pytest
from click.testing import CliRunner
from distributed import LocalCluster

import namesakes
from benchmarks.opensearch import free_port
from namesakes.cli import cli
from namesakes.errors import NamesakesError
from namesakes.indexer import pipeline
from namesakes.plugin import dask
from tests.samples import NAMESAKES

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=2, **LOOPBACK) as cluster:
        yield cluster


def test_a_cluster_gives_the_same_result(cluster, ruiz_index, tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "_BATCH_ITEMS", 1)
    with (
        dask.dask_executor(cluster.scheduler_address) as executor,
        namesakes.open(tmp_path / "other") as index,
    ):
        assert executor.size == 2
        assert executor.submit(os.getpid).result() != os.getpid()
        index.add(NAMESAKES, executor=executor)
        assert list(index.export()) == list(ruiz_index.export())
        assert list(index.store.scan_entities()) == list(ruiz_index.store.scan_entities())


def test_the_command_works_on_the_cluster(cluster, tmp_path):
    (tmp_path / "a.txt").write_text("Tom Baker sells fish.")
    before = cluster.scheduler.n_tasks
    where = ["--index", str(tmp_path / "index"), "--scheduler", cluster.scheduler_address]
    assert CliRunner().invoke(cli, ["index", str(tmp_path / "a.txt"), *where]).exit_code == 0
    assert cluster.scheduler.n_tasks > before


def test_workers_of_another_version_are_refused(cluster, monkeypatch):
    monkeypatch.setattr(namesakes, "__version__", "0.0.0")
    with (
        pytest.raises(NamesakesError, match="does not have this version"),
        dask.dask_executor(cluster.scheduler_address),
    ):
        pass


def test_a_missing_empty_or_lost_cluster_is_named(monkeypatch):
    def refusal(address, work=lambda executor: None):
        with pytest.raises(NamesakesError) as caught, dask.dask_executor(address) as executor:
            work(executor)
        return str(caught.value)

    def lose(executor):
        small.close()
        executor.submit(os.getpid).result()

    monkeypatch.setattr(dask, "PATIENCE", 1)
    assert "cannot reach" in refusal(f"tcp://127.0.0.1:{free_port()}")
    monkeypatch.setattr(dask, "PATIENCE", 3)
    with LocalCluster(n_workers=0, processes=False, **LOOPBACK) as small:
        assert "has no workers" in refusal(small.scheduler_address)
        small.scale(1)
        assert "the same command finishes" in refusal(small.scheduler_address, lose)
