"""The bar that runs "Verify all", and the list of results."""

from collections import Counter

from citeproof_core.reports.talk_page import SIGNS, WORST_FIRST, comment_on, counted, labels_of, verdict_name
from citeproof_core.values import Finding, Verdict
from citeproof_gadget.worker.checks import Checks
from citeproof_gadget.worker.state import State
from citeproof_gadget.worker.views.widgets import Html, button, checkbox, copied, element, select, small, warning

_LONGEST_LINE = 170


def run_bar(state: State, checks: Checks) -> Html:
    say, run, entries = state.say, checks.run, state.results.entries
    cards = list(state.results.citations())
    left = sum(not card.is_settled for card in cards) or sum(not entry.is_settled for entry in entries)
    done = sum(card.finding is not None for card in cards)
    if run:
        text, action, weight = say("stop"), "stop", ""
    else:
        text = say("verify-all") if left == len(cards) else say("verify-rest", left) if left else say("verify-again")
        action, weight = "verify-all", "primary" if left and not state.card else ""
    halted = comment_on(checks.halted, say) if checks.halted else ""
    status = [say("progress", done, len(cards))] if done or run else []
    if run and (seconds := run.seconds_left) is not None:
        status.append(
            say("seconds-left", max(1, round(seconds))) if seconds < 90 else say("minutes-left", round(seconds / 60))
        )
    return element(
        "div",
        state.update and warning(state.update, id="citeproof-update"),
        element(
            "div.row",
            button(text, action, weight=weight, id="citeproof-verify-all", disabled=not cards),
            element("span.small", " · ".join(status), id="citeproof-progress"),
            id="citeproof-run",
        ),
        element("progress", max=str(len(cards)), value=str(done), aria_label=status[0]) if run else None,
        state.model_stage and small(state.model_stage),
        halted and warning(f"{say('run-halted')} {halted}", id="citeproof-halted"),
        id="citeproof-bar",
    )


def overview(state: State) -> Html:
    say, counts, entries = state.say, _counts(state), state.ordered()
    privacy = small(say("privacy-on" if state.preferences.logging else "privacy-off", state.proxy))
    if not counts:
        hint = say("hint") if state.results.entries else say("hint-none")
        return element("div", state.remark and warning(state.remark), element("p", hint), privacy, id="citeproof-hint")
    present = [verdict for verdict in WORST_FIRST if counts[verdict]]
    orders = {"worst": say("order-worst"), "article": say("order-article")}
    order = select(
        "order", orders, "worst" if state.worst_first else "article", aria_label=say("order"), data_change="options"
    )
    return element(
        "div",
        element("div.shares", (element("i", data_verdict=each, style=f"flex:{counts[each]}") for each in present)),
        element(
            "div.row", (_chip(state, each, counts[each]) for each in present), role="group", aria_label=say("filters")
        ),
        element("div.row", element("h3", say("heading-results")), order, class_="citeproof-apart"),
        element(
            "ol", (_line(state, each.finding) for each in entries[: state.shown] if each.finding), id="citeproof-list"
        ),
        button(say("more", len(entries) - state.shown), "more", id="citeproof-more")
        if len(entries) > state.shown
        else None,
        small(say("keys"), id="citeproof-keys"),
        privacy,
        element(
            "div",
            element(
                "div.row",
                button(say("copy-wikitext"), "copy-report", "wikitext"),
                button(say("copy-plain"), "copy-report", "plain", "quiet"),
            ),
            checkbox("report_all", say("report-all"), state.report_all, data_change="options"),
            copied(state.copied, state.remark, say("report-title")),
            id="citeproof-report",
        ),
        id="citeproof-overview",
    )


def tally(state: State) -> str:
    return "; ".join(counted(_counts(state), state.say))


def sign(verdict: Verdict) -> Html:
    return element("span.sign", SIGNS[verdict], aria_hidden="true")


def _counts(state: State) -> Counter[Verdict]:
    return Counter(finding.verdict for entry in state.results.entries if (finding := entry.finding))


def _chip(state: State, verdict: Verdict, count: int) -> Html:
    return element(
        "button.chip",
        sign(verdict),
        f"{state.say(f'verdict-{verdict}')} ",
        element("b", str(count)),
        type="button",
        id=f"citeproof-filter-{verdict}",
        aria_pressed=str(verdict not in state.hidden).lower(),
        data_action="filter",
        data_value=verdict,
        data_verdict=verdict,
    )


def _line(state: State, finding: Finding) -> Html:
    claim = finding.claim
    words = claim.claim if len(claim.claim) <= _LONGEST_LINE else f"{claim.claim[:_LONGEST_LINE]}…"
    head = element(
        "span.head",
        sign(finding.verdict),
        element("b", verdict_name(finding, state.say)),
        " ",
        element("bdi", labels_of(finding)),
    )
    opener = element(
        "button", head, element("span", words, dir="auto"), type="button", data_action="open", data_value=claim.marker
    )
    return element("li", opener, id=f"citeproof-line-{claim.marker}", data_verdict=finding.verdict)
