"""A real OpenSearch server on loopback, installed from conda-forge.

`python -m benchmarks.opensearch` runs one until it is interrupted.
"""

import os
import shutil
import signal
import socket
import stat
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import urllib3

HOW_TO_GET = "needs micromamba on PATH, to install OpenSearch: https://mamba.readthedocs.io"
_NOBODY = 65534  # the server refuses to run as root
_START_SECONDS = 300
_JVM_OPTIONS = """
-Xms1g
-Xmx1g
-XX:+UseSerialGC
-XX:TieredStopAtLevel=1
-Djava.io.tmpdir=${OPENSEARCH_TMPDIR}
21-:-javaagent:agent/opensearch-agent.jar
"""


def installed() -> Path | None:
    """The server's prefix; None if it is not there and cannot be fetched."""
    cache = Path(__file__).parents[1] / ".cache"
    if os.geteuid() == 0 and not all(up.stat().st_mode & stat.S_IXOTH for up in cache.parents):
        cache = Path("/var/cache/namesakes")
    prefix = cache / "opensearch"
    plugins = prefix / "libexec" / "opensearch" / "plugins"
    if not plugins.is_dir():
        if not shutil.which("micromamba"):
            return None
        command = ["micromamba", "create", "-qy", "-p", str(prefix), "-c", "conda-forge"]
        subprocess.run([*command, "opensearch"], check=True, stdout=subprocess.DEVNULL)
        plugins.mkdir(exist_ok=True)
    return prefix


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Server:
    def __init__(self, prefix: Path) -> None:
        self._prefix, self._port = prefix, free_port()
        self._home = prefix / "libexec" / "opensearch"
        self.url = f"http://127.0.0.1:{self._port}"

    def __enter__(self) -> Self:
        self._folder = folder = Path(tempfile.mkdtemp(prefix="opensearch-"))
        shutil.copytree(self._home / "config", folder / "config")
        (folder / "config" / "jvm.options").write_text(_JVM_OPTIONS)
        (folder / "tmp").mkdir()
        if os.geteuid() == 0:
            for path in (folder, *folder.rglob("*")):
                os.chown(path, _NOBODY, _NOBODY)
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        with suppress(AttributeError):
            self.kill()
        shutil.rmtree(self._folder)

    def start(self) -> None:
        folder = self._folder
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": self._port,
            "transport.port": free_port(),
            "path.data": folder / "data",
            "path.logs": folder / "logs",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        environment = {
            "PATH": os.environ["PATH"],
            "OPENSEARCH_JAVA_HOME": str(self._prefix / "lib" / "jvm"),
            "OPENSEARCH_PATH_CONF": str(folder / "config"),
            "OPENSEARCH_TMPDIR": str(folder / "tmp"),
        }
        user: dict[str, Any] = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
        with (folder / "output").open("ab") as output:
            self.process = subprocess.Popen(
                [self._home / "bin" / "opensearch", *(f"-E{k}={v}" for k, v in settings.items())],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=environment,
                cwd=folder,
                **(user if os.geteuid() == 0 else {}),
            )
        deadline = time.monotonic() + _START_SECONDS
        while not self._is_ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                said = (folder / "output").read_text(errors="replace")[-3000:]
                raise RuntimeError(f"OpenSearch did not start:\n{said}")
            time.sleep(0.2)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def _is_ready(self) -> bool:
        health = f"{self.url}/_cluster/health?wait_for_status=yellow&timeout=1s"
        with suppress(urllib3.exceptions.HTTPError):
            return urllib3.request("GET", health, retries=False, timeout=10).status == 200
        return False


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with Server(installed() or sys.exit(HOW_TO_GET)) as server, suppress(KeyboardInterrupt):
        print(f"export NAMESAKES_TEST_SERVER={server.url}", flush=True)
        server.process.wait()
