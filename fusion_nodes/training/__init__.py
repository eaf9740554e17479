"""Defining, training and exporting the networks. No other package imports torch."""
