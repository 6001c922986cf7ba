"""Finds a readable copy of a work: live, archived or scholarly."""
