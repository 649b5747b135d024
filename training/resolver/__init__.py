"""Rebuilds the resolver: `python -m training.resolver`."""
