"""Chooses a source's passages, and locates quotes in it."""
