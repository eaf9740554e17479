"""Calibrating matchers, and measuring how well they tell people apart."""
