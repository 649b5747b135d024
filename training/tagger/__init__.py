"""Trains the tagger by distilling larger models."""
