"""Linking names to the entries of a knowledge base."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from namesakes.indexer.linking.linker import Linker

__all__ = ["Linker"]


def __getattr__(name: str) -> Any:
    # The command line reads `methods.METHODS` without paying for NumPy and SciPy.
    if name != "Linker":
        raise AttributeError(name)
    from namesakes.indexer.linking.linker import Linker

    return Linker
