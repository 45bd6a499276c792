"""Runs a sweep of any kind: accounts, retries, crash blame, recordings, baselines, results."""
