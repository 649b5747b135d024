"""A spaCy component that sets `ent.kb_id_`. Every pipeline imports this, so it stays light."""

import os
from functools import lru_cache

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import filter_spans

import namesakes
lazy from namesakes.api.index import Index
lazy from namesakes.records import Mention
lazy from namesakes.text.spacy_tagger import type_of

NIL = "NIL"  # as spaCy's own linker marks a name that it cannot place
_LABELS = {"person": "PERSON", "organization": "ORG", "place": "LOC", "product": "PRODUCT"}


class Identifier:
    """Only reads the index. Without a recogniser ahead of it, it finds the names too."""

    def __init__(self, location: str) -> None:
        self.location = location
        namesakes.open(location, create=False).close()  # a wrong location shows at once

    def __call__(self, doc: Doc) -> Doc:
        index = _opened(self.location, os.getpid())
        lang = None if doc.lang_ == "xx" else doc.lang_
        if not doc.has_annotation("ENT_IOB"):
            spans = (
                doc.char_span(
                    name.start,
                    name.end,
                    _LABELS.get(name.type, "MISC"),
                    name.entity or NIL,
                    alignment_mode="expand",
                )
                for name in index.identify(doc.text, lang=lang)
            )
            doc.set_ents(filter_spans([span for span in spans if span]))
            return doc
        names = [(span, kind) for span in doc.ents if (kind := type_of(span.label_))]
        mentions = [Mention(span.start_char, span.end_char, type=kind) for span, kind in names]
        found = {one.start: one.entity for one in index.identify(doc.text, mentions, lang)}
        for span, _ in names:
            for token in span:
                token.ent_kb_id_ = found.get(span.start_char) or NIL
        return doc


@lru_cache(maxsize=8)
def _opened(location: str, process: int) -> Index:
    """One for each process: `nlp.pipe` may fork, and connections must not be shared."""
    return namesakes.open(location, create=False)


@Language.factory("namesakes", default_config={"index": None}, assigns=["token.ent_kb_id"])
def make_identifier(nlp: Language, name: str, index: str | None) -> Identifier:
    return Identifier(index or os.environ.get("NAMESAKES_INDEX") or "./namesakes-index")
