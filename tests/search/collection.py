"""A small collection, written straight to a store with its entities already decided."""

import re
from collections import Counter

from namesakes.api.searching import Searching
from namesakes.records import Chain, Document, Entity, Record, Review, Snippet
from namesakes.store import open_store
from namesakes.text.names import lookup_keys
from tests.store.samples import commit

ENTITIES = {
    "singer": ("Michael Jackson", "person", "American singer"),
    "writer": ("Michael Jackson", "person", "English writer"),
    "dentist": ("Ana Ruíz", "person", "dentist in Leeds"),
    "cyclist": ("Ana Ruiz", "person", "cyclist"),
    "brown": ("Alice Brown", "person", "judge"),
    "brown2": ("Tom Brown", "person", "cook"),
    "gm": ("General Motors Corp.", "organization", "car maker"),
    "mistake": ("Battery Life", "person", ""),
    "camera": ("Canon PowerShot SD500", "product", ""),
}
# [words](entity) is a mention.
TEXTS = {
    "s1": "A full hall. [Michael Jackson](singer) sang from his new album all night. It rained.",
    "s2": "[Jackson](singer) danced on tour, and [General Motors](gm) paid for the stage.",
    "s3": "[Michael Jackson](old-singer) met [Ana Ruiz](cyclist) after the concert.",
    "w1": "[Michael Jackson](writer) wrote books. Few knew Belgian beer as [Jackson](writer) did.",
    "w2": "Whisky was the other love of [M. Jackson](writer), who toured the distilleries.",
    "stray": "a fan wrote that michael jackson was seen in town",
    "apart": "Michael went to the river, and much later to a town called Jackson.",
    "d1": "😀 [Ana Ruíz](dentist) opened a surgery in Leeds for nervous patients.",
    "c1": "[Ana Ruiz](cyclist) won the stage for a team paid by [General Motors](gm).",
    "b1": "[Alice Brown](brown) ruled on the sugar tax.",
    "b2": "[Tom Brown](brown2) opened a restaurant.",
    **{f"cake{n}": f"Beat brown sugar into {n} eggs by the door." for n in range(4)},
    "m1": "[Battery Life](mistake) is the heading here.",
    **{f"phone{n}": f"The battery life of phone {n} is short." for n in range(4)},
}
DATES = {"s1": "1988-07-14", "s2": "1992-06-27", "s3": "1992-09", "w1": "1991"}
REVIEW = "I took it to Rome. The lens is very sharp. The battery dies within an hour."
_MARK = re.compile(r"\[(.+?)\]\((.+?)\)")


def annotated(id, marked, **fields):
    text = _MARK.sub(r"\1", marked)
    sentences = [found.span() for found in re.finditer(r"\S.*?(?:\w\w\.|$)", text)]
    chains = {}
    for found in _MARK.finditer(marked):
        start = len(_MARK.sub(r"\1", marked[: found.start()]))
        kind = ENTITIES.get(found[2], (0, "person"))[1]
        chain = chains.setdefault(found[2], Chain(found[1], kind, entity=found[2], confidence=1.0))
        chain.mentions.append((start, start + len(found[1])))
        chain.context += [s for s in sentences if s[0] <= start < s[1] and s not in chain.context]
    document = Document(id, text, source="notes", date=DATES.get(id), **fields)
    return Record(document, id, "en", list(chains.values()), facets={"lang": ["en"]})


def review():
    pro = Snippet(REVIEW.index("The lens"), REVIEW.index(" The battery"), "positive", ["lens"])
    con = Snippet(REVIEW.index("The battery"), len(REVIEW), "negative", ["battery"])
    product = ENTITIES["camera"][0]
    return Record(
        Document("r1", REVIEW, "Nice", product=product, rating=4, is_review=True, source="shop"),
        "r1",
        "en",
        [Chain(product, "product", entity="camera", confidence=1.0)],
        Review("positive", pro, None, [pro, con]),
        facets={"lang": ["en"], "aspect": ["lens", "battery"], "site": ["shop.example"]},
    )


def build(location):
    records = {id: annotated(id, text) for id, text in TEXTS.items()} | {"r1": review()}
    records["cake0"].sketch = records["cake1"].sketch = "same"
    records["s2"].chains[0].confidence = 0.55
    records["s2"].chains[0].reason = "shares the tour with 1 document"
    records["w2"].chains[0].confidence = 0.7
    entities = {"old-singer": Entity("old-singer", "Michael Jackson", "person", redirect="singer")}
    for id, (name, kind, label) in ENTITIES.items():
        members = ["old-singer"] if id == "singer" else []
        chains = [c for r in records.values() for c in r.chains if c.entity in (id, *members)]
        spellings = Counter(chain.name for chain in chains)
        keys = {key for spelling in (name, *spellings) for key in lookup_keys(spelling, kind)}
        entities[id] = Entity(
            id, name, kind, label, len(chains), dict(spellings), sorted(keys), members=members
        )
    entities["camera"].keys += ["canon", "powershot"]
    entities["dentist"].properties = {"profession:dentist": 0.9, "nationality:spanish": 0.1}
    store = open_store(location, create=True)
    commit(store, *records.values(), entities=list(entities.values()))
    return Searching(store)


def ids(result):
    return sorted(hit.id for hit in result.hits)


def marked(preview):
    return [preview.text[start:end] for start, end in preview.highlights]
