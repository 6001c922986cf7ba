"""Search results as 2see's fixtures hold them."""

import hashlib
import json


def fixture(folder, query, *hits):
    """A hit is a URL and its snippet."""
    name = hashlib.sha256(" ".join(query.lower().split()).encode()).hexdigest()[:16]
    folder.mkdir(exist_ok=True)
    records = [{"title": "A page", "url": url, "snippet": snippet} for url, snippet in hits]
    (folder / f"{name}.json").write_text(json.dumps(records))
