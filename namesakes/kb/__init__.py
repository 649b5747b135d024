"""Knowledge bases: building one from entries or dumps, and looking names up in it."""

from namesakes.kb.base import Candidate, KnowledgeBase, Meanings, Person
from namesakes.kb.entry import Alias, Entry
from namesakes.kb.writer import link_number, write

__all__ = [
    "Alias",
    "Candidate",
    "Entry",
    "KnowledgeBase",
    "Meanings",
    "Person",
    "link_number",
    "write",
]
