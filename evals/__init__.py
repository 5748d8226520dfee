"""Measures carre: suites, baselines and benchmarks."""
