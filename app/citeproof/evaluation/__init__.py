"""Scores runs against labels."""
