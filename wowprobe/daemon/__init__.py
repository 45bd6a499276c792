"""Bots that stay online, their control API and metrics, and load runs."""
