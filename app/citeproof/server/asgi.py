"""The application for an ASGI server that is started by hand. Its settings come from the environment."""

from citeproof.config.settings import Settings
from citeproof.server.app import create_app

app = create_app(Settings.load())
