"""Fits the embedded judge's weights, and measures them on rows that they were not fitted on."""
