"""What a page says about the correction that led to it."""

from typing import NamedTuple

from namesakes.api.index import Index
from namesakes.records import Judgement
from namesakes.search.results import Card
from namesakes.web.parameters import Parameter, read

_DONE = Parameter("done", "number", "The number of the correction just made.")
_WORDS = {
    "same": "Merged into",
    "different": "Moved the document to",
    "new": "Moved the document to someone new:",
    "confirmed": "Confirmed as",
    "label": "Renamed to",
    "not_a_name": "Marked as not a name.",
    "undo": "The correction was undone.",
}


class Notice(NamedTuple):
    judgement: Judgement
    words: str
    entity: Card | None  # what the words end in
    stands: bool  # and so can be undone
    is_new: bool = False  # the entity was made for a moved document, and may have a namesake


def notice(index: Index) -> Notice | None:
    if not (number := read([_DONE]).get("done")):
        return None
    log = index.store.judgements()
    judgement = next((one for one in log if one.number == number), None)
    if not judgement:
        return None
    if judgement.kind == "undo" or any(one.revokes == number for one in log):
        return Notice(judgement, _WORDS["undo"], None, False)
    if judgement.kind == "not_a_name":
        return Notice(judgement, _WORDS["not_a_name"], None, True)
    entity = next(iter(index.cards(judgement.entities[-1:]).values()), None)
    if not entity:
        return Notice(judgement, "Corrected.", None, True)
    is_new = judgement.kind == "different" and entity.documents == 1
    return Notice(judgement, _WORDS["new" if is_new else judgement.kind], entity, True, is_new)
