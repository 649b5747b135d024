import subprocess
import sys


def test_opening_an_index_loads_no_readers(tmp_path):
    script = "import sys, namesakes; namesakes.open(sys.argv[1]).search('ana'); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "index"],
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = done.stdout.split()
    assert "namesakes.api.index" in loaded
    assert "namesakes.indexer.readers" not in loaded
