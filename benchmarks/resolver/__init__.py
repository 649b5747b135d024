"""How well namesakes are told apart: `python -m benchmarks.resolver PART...`."""
