"""`namesakes serve` as a process of its own."""

import re
import subprocess
import sys
from contextlib import contextmanager


def command(folder, *options):
    return [sys.executable, "-m", "namesakes", "serve", "--index", str(folder), *options]


@contextmanager
def served(folder, *options, **how):
    """Gives its address and the process."""
    arguments = command(folder, "--port", "0", *options)
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, **how) as process:
        try:
            yield re.search(r"(http://\S+)/", process.stdout.readline())[1], process
        finally:
            process.terminate()
