"""The application for an ASGI server that is started by hand. Its settings come from the environment."""

from citeproof.checks.wiring import Wiring
from citeproof.config.settings import Settings
from citeproof.server.app import create_app

app = create_app(Wiring(Settings.load(), default_provider="liftwing"))
