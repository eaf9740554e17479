"""Turning events and results into messages, for topics and bags alike."""
