"""Speed and memory, beside the stock stack. Run `python -m benchmarks.speed --help`."""
