"""Fitting and comparing the intent engine."""
