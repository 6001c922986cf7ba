"""The choice of judge, the cache of its answers, and the embedded judge."""
