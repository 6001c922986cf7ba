"""A wiki's pages and revisions."""
