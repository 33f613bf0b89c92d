"""Findings in words."""

from collections import Counter

from schemas.receipts import Alert

_MOST_OF_A_KIND = 4


def brief(alerts: list[Alert]) -> list[Alert]:
    """Keep a file's first few alerts of each kind, and count the rest in one more."""
    seen: Counter[str] = Counter()
    totals = Counter(alert.kind for alert in alerts)
    kept = []
    for alert in alerts:
        seen[alert.kind] += 1
        if totals[alert.kind] <= _MOST_OF_A_KIND + 1 or seen[alert.kind] <= _MOST_OF_A_KIND:
            kept.append(alert)
        elif seen[alert.kind] == totals[alert.kind]:
            more = totals[alert.kind] - _MOST_OF_A_KIND
            kept.append(Alert(kind=alert.kind, message=f"This file has {more} more {alert.kind} alerts."))
    return kept
