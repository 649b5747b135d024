"""Linking names to the entries of a knowledge base."""

# The command line reads `methods.METHODS` without paying for NumPy and SciPy.
lazy from namesakes.indexer.linking.linker import Linker

__all__ = ["Linker"]
