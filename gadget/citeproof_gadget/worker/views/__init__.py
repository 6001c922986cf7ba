"""Draws the state as HTML."""

from citeproof_gadget.worker.checking import Checks
from citeproof_gadget.worker.state import State
from citeproof_gadget.worker.views.card import card_view
from citeproof_gadget.worker.views.overview import overview, run_bar
from citeproof_gadget.worker.views.settings_form import settings_view
from citeproof_gadget.worker.views.widgets import element


def draw(state: State, checks: Checks) -> str:
    if state.draft:
        return settings_view(state, state.draft)
    return element(
        "div",
        run_bar(state, checks),
        card_view(state, state.card) if state.card else overview(state),
        id="citeproof-main",
    )
