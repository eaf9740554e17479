"""Adapters: what a sensor reports, turned into a likelihood over hypotheses."""
