"""The median, the 95th percentile and the maximum."""

from collections.abc import Iterable


def percentiles(values: Iterable[int]) -> dict[str, int | None]:
    ranked = sorted(values)
    places = {"p50": 0.5, "p95": 0.95, "max": 1}
    return {
        name: ranked[min(len(ranked) - 1, int(at * len(ranked)))] if ranked else None for name, at in places.items()
    }
