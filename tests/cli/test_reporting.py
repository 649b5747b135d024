from collections import Counter

from namesakes.cli import reporting
from namesakes.indexer.summary import Summary
from namesakes.records import Problem
from namesakes.store.protocol import Counts


def test_progress_gives_the_rate_and_the_time_left(monkeypatch, capsys):
    clock = [0]
    monkeypatch.setattr(reporting.time, "monotonic", lambda: clock[0])
    with reporting.progress_display() as progress:
        progress.begin("Reading", None)
        clock[0] = 30
        progress.advance(3000, 0.25)
    assert capsys.readouterr().err == "Reading: 3,000 documents, 100/s, 25%, 0:01:30 left\n"


def test_the_summary_shows_users_text_as_text(capsys):
    summary = Summary(added=2, skipped=Counter(image=3), seconds=1)
    summary.problems.append(Problem("a\x1b[2J\n.csv", "line 2", "broken"))
    reporting.print_summary(summary, Counts(5, 0, {"person": 3, "place": 1}))
    assert capsys.readouterr().err.splitlines() == [
        "Left out: a [2J .csv: line 2: broken",
        "Documents: 2 new (1.0 s).",
        "Held no document: image (3).",
        "The index holds 5 documents and 4 entities.",
        "1 problem, listed above.",
    ]
