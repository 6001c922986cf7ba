"""For `uvicorn citation_verifier.api:app`."""

from citeproof.server.asgi import app

__all__ = ["app"]
