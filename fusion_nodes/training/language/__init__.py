"""Builds the files that ship in language/model."""
