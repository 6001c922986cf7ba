"""The web page: stored runs, the work on them, and their routes."""
