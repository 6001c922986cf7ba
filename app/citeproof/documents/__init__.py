"""Reads any document into claims, and checks its citations with the one pipeline."""
