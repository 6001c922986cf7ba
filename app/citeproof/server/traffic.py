"""What the API has done since it started, for /metrics.json and /status."""

import time
from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any

from citeproof.reports.percentiles import percentiles

OUTCOMES = ("ok", "source_unavailable", "upstream_error", "rate_limited", "rejected")
_WINDOWS = {"15m": 15, "1h": 60, "24h": 1440}
_LATENCIES = 50  # kept of each minute; and forty times that since the start


@dataclass(frozen=True)
class Call:
    status: int
    latency_ms: int
    verdict: str | None = None
    stage: str | None = None
    source: str | None = None  # its host, or "text"

    @property
    def outcome(self) -> str:
        named = {200: "ok", 422: "source_unavailable", 429: "rate_limited"}
        return named.get(self.status, "upstream_error" if self.status >= 500 else "rejected")


@dataclass
class _Bucket:
    latencies: deque[int]
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)


class Metrics:
    """Counted by the minute, so that a report costs the same however busy the server is."""

    def __init__(self) -> None:
        self._started = time.time()
        self._minutes: dict[int, _Bucket] = {}
        self._total = _Bucket(deque(maxlen=40 * _LATENCIES))
        self._recent: deque[dict[str, Any]] = deque(maxlen=50)
        self._last: dict[str, Any] = {"last_success_at": None, "last_failure": None}

    def record(self, call: Call) -> None:
        minute, entry = int(time.time() // 60), {"at": _iso(time.time()), "outcome": call.outcome, **asdict(call)}
        if minute not in self._minutes:
            self._minutes = {at: each for at, each in self._minutes.items() if at > minute - _WINDOWS["24h"]}
            self._minutes[minute] = _Bucket(deque(maxlen=_LATENCIES))
        kind = call.source and ("text" if call.source == "text" else "url")
        keys = {"outcomes": call.outcome, "verdicts": call.verdict, "failed_stages": call.stage, "sources": kind}
        for bucket in (self._minutes[minute], self._total):
            bucket.counts.update((name, value) for name, value in keys.items() if value)
            if call.outcome not in ("rate_limited", "rejected"):
                bucket.latencies.append(call.latency_ms)
        self._recent.appendleft(entry)
        if call.outcome == "ok":
            self._last["last_success_at"] = entry["at"]
        elif call.outcome == "upstream_error":
            self._last["last_failure"] = entry

    def report(self) -> dict[str, Any]:
        now = int(time.time() // 60)
        windows = {name: _summary(self._between(now - size + 1, now + 1)) for name, size in _WINDOWS.items()}
        latest = windows["15m"]
        share = latest["outcomes"]["upstream_error"] / latest["requests"] if latest["requests"] else 0.0
        state = "degraded" if share > 0.25 else "ok"
        return {
            "generated_at": _iso(time.time()),
            "service": {"started_at": _iso(self._started), "uptime_seconds": int(time.time() - self._started)},
            "health": {"state": state if latest["requests"] else "idle", "window_minutes": 15, "error_share": share},
            **self._last,
            "windows": windows | {"since_start": _summary([self._total])},
            "series": {"per_minute_1h": self._series(now, 1, 60), "per_15_minutes_24h": self._series(now, 15, 96)},
            "recent": list(self._recent),
        }

    def _between(self, first: int, end: int) -> list[_Bucket]:
        return [self._minutes[at] for at in range(first, end) if at in self._minutes]

    def _series(self, now: int, step: int, count: int) -> list[dict[str, Any]]:
        points = []
        for first in range(now + 1 - step * count, now + 1, step):
            buckets = self._between(first, first + step)
            counts = {name: sum(each.counts["outcomes", name] for each in buckets) for name in OUTCOMES}
            points.append({"at": _iso(first * 60), "requests": sum(counts.values()), **counts})
        return points


def _summary(buckets: Iterable[_Bucket]) -> dict[str, Any]:
    found: dict[str, Any] = {"outcomes": dict.fromkeys(OUTCOMES, 0), "verdicts": {}, "failed_stages": {}, "sources": {}}
    latencies: list[int] = []
    for bucket in buckets:
        latencies += bucket.latencies
        for (name, value), count in bucket.counts.items():
            found[name][value] = found[name].get(value, 0) + count
    return {
        "requests": sum(found["outcomes"].values()),
        **found,
        "latency_ms": {"n": len(latencies), **percentiles(latencies)},
    }


def _iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
