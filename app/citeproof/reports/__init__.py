"""Findings as people and other programs read them. Private."""
