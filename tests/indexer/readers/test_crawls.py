import gzip

import brotli
import pytest

PAGE = b"<title>T</title><p>Ana Ruiz</p>"


def record(url, body=PAGE, status="200 OK", headers="Content-Type: text/html", kind="response"):
    http = f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body
    head = f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n"
    head += f"WARC-Date: 2020-01-02T03:04:05.678Z\r\nContent-Length: {len(http)}\r\n"
    return f"{head}Content-Type: application/http\r\n\r\n".encode() + http + b"\r\n\r\n"


def test_only_successful_pages_are_documents(read):
    records = [
        record("<http://a.example/>"),
        record("http://a.example/", kind="revisit"),
        record("http://a.example/old", status="301 Moved"),
        record("http://a.example/gone", status="404 Not Found"),
        record("http://a.example/robots.txt", b"Disallow: /", headers="Content-Type: text/plain"),
        record("http://a.example/logo", b"\x89PNG\r\n"),
    ]
    found = read("a.warc", b"".join(records))
    assert [(d.id, d.captured) for d in found.documents] == [
        ("http://a.example/", "2020-01-02T03:04:05Z")
    ]
    assert found.skipped == ["revisit", "redirect", "error page", "robots.txt", "image"]
    assert not found.problems


@pytest.mark.parametrize(
    ("header", "body"),
    [
        ("Content-Encoding: gzip", gzip.compress(PAGE, mtime=0)),
        ("Content-Encoding: br", brotli.compress(PAGE)),
        ("Content-Encoding: gzip", PAGE),
        ("Transfer-Encoding: chunked", b"%x\r\n%s\r\n0\r\n\r\n" % (len(PAGE), PAGE)),
    ],
    ids=["gzip", "brotli", "already unpacked", "chunked"],
)
def test_encoded_bodies(read, header, body):
    assert read("a.warc", record("http://a.example/", body, headers=header)).each("text") == [
        "Ana Ruiz"
    ]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("cut", [25, 60, 100, 150])
def test_a_truncated_crawl_keeps_its_good_part(read, pack, cut):
    data = b"".join(pack(record(f"http://a.example/{n}")) for n in range(3))
    found = read("a.warc", data[:-cut])
    assert found.each("id") == ["http://a.example/0", "http://a.example/1"]
    assert [position for position, _ in found.problems] == ["record 3"]
