"""Training of the review models: `python -m training.reviews`."""
