"""Measuring resolution on a collection."""
