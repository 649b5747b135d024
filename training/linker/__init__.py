"""Builds the weights in `namesakes/models/linker`."""
