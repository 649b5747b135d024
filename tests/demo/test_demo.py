import gzip

from namesakes import demo
from namesakes.indexer.readers import ReadOptions, read
from namesakes.records import Document, Problem


def test_the_collection_is_small_clean_and_credited():
    credits = (demo.sources()[0].parent / "CREDITS.md").read_text(encoding="utf-8")
    assert sum(len(gzip.decompress(path.read_bytes())) for path in demo.sources()) < 3_000_000
    for path in demo.sources():
        kinds = {type(item) for item in read(path, ReadOptions())}
        assert Document in kinds and Problem not in kinds
        assert path.name in credits
