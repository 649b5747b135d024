"""Folding, tagging and topics: shared by indexing and querying."""
