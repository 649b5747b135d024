"""Each stated limit is kept, in a process with little memory and time to spend."""

import gzip
import os
import subprocess
import sys
import zipfile

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="relies on Linux's process limits")
MB = 1 << 20


def packed(start, piece, megabytes, end):
    middle = gzip.compress(piece * (MB // len(piece))) * megabytes
    return gzip.compress(start) + middle + gzip.compress(end)


def page(markup):
    return f"<html><body>{markup}".encode()


def past_the_limits():
    """Each file's name, with its content and the words of its refusal."""
    good = b'\n{"text": "apples"}\n'
    return {
        "bomb.csv.gz": (packed(b"", b"\n", 2000, b""), "unpacks to more than the limit"),
        "line.jsonl.gz": (packed(b'{"text": "', b"a", 65, b'"}' + good), "limit of 64 MB"),
        "page.html.gz": (packed(b"<p>", b"a", 65, b""), "limit of 64 MB"),
        "text.jsonl.gz": (packed(b'{"text": "', b"a", 20, b'"}' + good), "20,000,000 characters"),
        "text.txt.gz": (packed(b"", b"a ", 20, b""), "20,000,000 characters"),
        "lists.jsonl.gz": (packed(b'{"x": [', b"[],", 60, b"[]]}" + good), "5,000,000 values"),
        "commas.csv.gz": (packed(b"id,text\n", b",", 60, b"\n1,pears"), "5,000,000 values"),
        "wide.csv": (b"id,text" + b",a" * 5000 + b"\n1,pears", "5,000 columns"),
        "quotes.csv": (b"id,text\n" + b'1,b","c\n' * 20_000, "too many quotation marks"),
        "deep.json": (b"[" * MB, "100 levels"),
        "deep.jsonl": (b'{"x": ' + b"[" * 101 + b"]" * 101 + b"}" + good, "100 levels"),
        "deep.html": (page("<div>" * 200_000), "20,000 elements"),
        "tags.html": (page("<p>" * 2_000_001), "2,000,000 tags"),
        "attributes.html": (page("<p " + " ".join(f"a{n}" for n in range(MB))), "attributes"),
        "styles.html": (page("".join(f"<p><b id={n}>x</p>" for n in range(9000))), "text styles"),
    }


def cap():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (1024 * MB, 1024 * MB))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def test_what_is_past_a_limit_is_refused_and_the_rest_is_read(tmp_path):
    causes = {"tags.docx": "5,000,000 tags"}
    with zipfile.ZipFile(tmp_path / "tags.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b"<p/>" * 6_000_000)
    for name, (content, cause) in past_the_limits().items():
        causes[name] = cause
        (tmp_path / name).write_bytes(content)
    done = subprocess.run(
        [sys.executable, "-m", "namesakes", "index", tmp_path, "--dry-run"],
        capture_output=True,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=cap,
    )
    assert done.returncode == 1
    lines = done.stderr.splitlines()
    for name, cause in causes.items():
        assert any(f"/{name}: " in line and cause in line for line in lines), name
    assert "Would read 5 documents" in done.stderr
