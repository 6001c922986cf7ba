"""The application for an ASGI server that is started by hand. Its settings come from the environment."""

from citeproof.server.app import create_app
from citeproof.settings import Settings
from citeproof.wiring import Wiring

app = create_app(Wiring(Settings.load(), default_provider="liftwing"))
