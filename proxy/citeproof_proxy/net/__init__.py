"""Outgoing requests: the private-address guard, the fetcher and its politeness."""
