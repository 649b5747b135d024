import pytest

import namesakes
from namesakes.indexer import pipeline
from namesakes.indexer.summary import Progress

TRADES = ["dentist in Leeds", "cyclist from Spain", "judge at the court of appeal"]
DOCUMENTS = [
    {"id": f"{n:03}", "text": f"Ana Ruiz, a {TRADES[n % 3]}, spoke on day {n}."} for n in range(150)
]


class Waves(Progress):
    def __init__(self, stop_after=None):
        self.sizes, self._stop_after, self._resolving = [], stop_after, False

    def begin(self, stage, total):
        self._resolving = stage == "Resolving"

    def advance(self, count, *_):
        if self._resolving:
            self.sizes.append(count)
            if len(self.sizes) == self._stop_after:
                raise KeyboardInterrupt


def test_waves_grow_with_the_index_alike_in_a_broken_run(tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "_WAVE_RECORDS", 5)
    whole, before, after = Waves(), Waves(stop_after=9), Waves()
    with namesakes.open(tmp_path / "whole") as one, namesakes.open(tmp_path / "broken") as other:
        one.add(DOCUMENTS, progress=whole)
        with pytest.raises(KeyboardInterrupt):
            other.add(DOCUMENTS, progress=before)
        other.add(DOCUMENTS, progress=after)
        assert list(other.export()) == list(one.export())
    assert (whole.sizes[0], max(whole.sizes)) == (5, 10)
    assert before.sizes + after.sizes == whole.sizes
