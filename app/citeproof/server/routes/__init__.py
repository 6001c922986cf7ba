"""The HTTP API. It keeps the three predecessors' routes, each with its own shape of error."""
