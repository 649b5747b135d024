import subprocess
import sys
from pathlib import Path


def test_the_parts_without_a_peer_run_at_a_small_size(shared_data, tmp_path):
    parts = ["growth", "queries", "http", "changes", "load"]
    options = ["--scale", "0.0003", "--workers", "1", "--data", shared_data, "--cache", tmp_path]
    command = [sys.executable, "-m", "benchmarks.speed", *parts, *options]
    ran = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    for row in ("ms a document", "| keyword |", "| entity page |", "| add 10 documents |"):
        assert row in ran.stdout
    assert "| none | none: met |" in ran.stdout
