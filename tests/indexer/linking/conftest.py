from itertools import count

import pytest

from namesakes.indexer.annotation.annotator import annotate
from namesakes.indexer.linking import Linker
from namesakes.kb import write
from namesakes.records import Document, Mention


@pytest.fixture
def make_kb(tmp_path):
    made, numbers = [], count()

    def make(entries):
        made.append(write(entries, tmp_path / f"kb{next(numbers)}"))
        return made[-1]

    yield make
    for kb in made:
        kb.close()


@pytest.fixture
def link(make_kb):
    """Maps each spelling in a text to its Link or None. `names` stand in for the tagger's."""

    def run(entries, text, method="learned", names=None, lang="en"):
        mentions = names and [Mention(text.index(n), text.index(n) + len(n)) for n in names]
        document = Document("", text, lang=lang, mentions=mentions)
        (record,) = annotate([document], linker=Linker(make_kb(entries), method))
        return {text[a:b]: chain.link for chain in record.chains for a, b in chain.mentions}

    return run
