"""Showing a running system to a person."""
