"""How a run of numbers is spread."""

from collections.abc import Iterable


def spread(values: Iterable[int]) -> dict[str, int | None]:
    ranked = sorted(values)
    places = {"p50": 0.5, "p95": 0.95, "max": 1}
    return {
        name: ranked[min(len(ranked) - 1, int(at * len(ranked)))] if ranked else None for name, at in places.items()
    }
