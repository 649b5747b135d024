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

from namesakes.store.embedded.lock import locked

HOW_TO_GET = "needs micromamba on PATH, to install OpenSearch: https://mamba.readthedocs.io"
_NOBODY = 65534  # the server refuses to run as root
_INSTALL_SECONDS, _START_SECONDS = 1800, 300
_JVM_OPTIONS = """
-Xms512m
-Xmx1g
-XX:+UseSerialGC
-Djava.io.tmpdir=${OPENSEARCH_TMPDIR}
"""
_QUICK_START = "-XX:TieredStopAtLevel=1\n"  # no optimising compiler: slow once it is running
_AGENT = "-javaagent:agent/opensearch-agent.jar"


def installed() -> Path | None:
    """The server's prefix; None if it is not there and cannot be fetched."""
    version = os.environ.get("NAMESAKES_TEST_OPENSEARCH", "3")
    cache = _reachable(Path(__file__).resolve().parents[1] / ".cache", Path("/var/cache/namesakes"))
    prefix = cache / f"opensearch-{version}"
    if not (prefix / "installed").exists() and not shutil.which("micromamba"):
        return None
    umask = os.umask(0o022)
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with locked(cache / "opensearch.lock", _INSTALL_SECONDS):  # tests may run in parallel
            if not (prefix / "installed").exists():
                _install(prefix, version)
    finally:
        os.umask(umask)
    return prefix


def _install(prefix: Path, version: str) -> None:
    shutil.rmtree(prefix, ignore_errors=True)
    command = ["micromamba", "create", "-qy", "-p", str(prefix), "--override-channels"]
    # OpenSearch 2 needs the security manager, which later Javas have dropped.
    packages = [f"opensearch={version}", "openjdk=21"]
    subprocess.run([*command, "-c", "conda-forge", *packages], check=True, stdout=sys.__stderr__)
    (prefix / "libexec" / "opensearch" / "plugins").mkdir(exist_ok=True)
    (prefix / "installed").touch()


def _reachable(folder: Path, otherwise: Path) -> Path:
    """The user that root runs the server as cannot get into a folder such as root's home."""
    there = (one for one in (folder, *folder.parents) if one.exists())
    is_open = os.geteuid() != 0 or all(one.stat().st_mode & stat.S_IXOTH for one in there)
    return folder if is_open else otherwise


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Server:
    def __init__(self, prefix: Path, quick_start: bool = True) -> None:
        self._options = _JVM_OPTIONS + (_QUICK_START if quick_start else "")
        self._prefix, self._port = prefix, free_port()
        self._home = prefix / "libexec" / "opensearch"
        self.url = f"http://127.0.0.1:{self._port}"

    def __enter__(self) -> Self:
        scratch = _reachable(Path(tempfile.gettempdir()).resolve(), Path("/tmp"))
        self._folder = folder = Path(tempfile.mkdtemp(prefix="opensearch-", dir=scratch))
        shutil.copytree(self._home / "config", folder / "config")
        agent = _AGENT if (self._home / "agent").is_dir() else "-Djava.security.manager=allow"
        (folder / "config" / "jvm.options").write_text(self._options + agent)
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
