"""Fits the weights of the name scorer: `python -m benchmarks.fit_scorer --help`."""
