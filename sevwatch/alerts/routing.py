"""Which destinations hear of a finding."""

import re
from collections.abc import Iterable, Mapping
from hashlib import blake2b

from sevwatch.alerts.incidents import AlertReason, most_urgent
from sevwatch.alerts.settings import AlertSettings, Route
from sevwatch.model.findings import Finding, Lane

_DEFAULT_NAME = re.compile(r"slack|pagerduty|webhook|alertmanager(-\d+)?")
_DEFAULT_TYPES: Mapping[Lane, tuple[str, ...]] = {
    "page": ("pagerduty", "slack", "alertmanager", "webhook"),
    "notify": ("slack", "alertmanager", "webhook"),
    "digest": ("slack", "webhook"),
}


class Routing:
    """A dry run's destinations have names of their own, so that going live finds nothing already told."""

    def __init__(self, settings: AlertSettings) -> None:
        self._targets = settings.targets()
        self._routes = settings.alert_routes
        self._suffix = ":dry-run" if settings.alert_dry_run else ""
        self.targets = {self.named(name): target for name, target in self._targets.items()}
        described = repr((sorted(self.targets), self._routes))
        self.setup = blake2b(described.encode(), digest_size=4).hexdigest()

    def named(self, name: str) -> str:
        return name + self._suffix

    def calls(self, findings: Iterable[Finding]) -> dict[str, AlertReason]:
        heard: dict[str, list[Finding]] = {}
        for finding in findings:
            for name in self._route(finding.lane, [r for r in self._routes if _matches(r, finding)]):
                heard.setdefault(name, []).append(finding)
        return {
            name: AlertReason(most_urgent([f.lane for f in some]), tuple(sorted(f.id for f in some)))
            for name, some in heard.items()
        }

    def pagers(self) -> list[str]:
        """The destinations that some page may go to."""
        routes = [route for route in self._routes if not route.lanes or "page" in route.lanes]
        routed = (self.named(name) for route in routes for name in route.to)
        return list(dict.fromkeys((*self._route("page", []), *routed)))

    def readers(self) -> list[str]:
        """The destinations of digests, reports and summaries."""
        routed = self._route("digest", [route for route in self._routes if "digest" in route.lanes])
        return [name for name in routed if self.targets[name].type in _DEFAULT_TYPES["digest"]]

    def fallback(self, name: str) -> str | None:
        """Unless one is named: the default destination of the same type, or else Slack."""
        if (target := self.targets.get(name)) is None:
            return None
        choices = [target.fallback] if target.fallback else [target.type, "slack"]
        if target.type == "alertmanager" and not target.fallback:
            choices = ["slack"]
        return next((c for c in map(self.named, choices) if c in self.targets and c != name), None)

    def with_fallbacks(
        self, calls: Mapping[str, AlertReason], undelivered: Iterable[str]
    ) -> dict[str, AlertReason]:
        calls, waiting = dict(calls), sorted(undelivered)
        while reached := [name for name in waiting if name in calls]:
            waiting.remove(name := reached[0])
            if other := self.fallback(name):
                own = calls.get(other, AlertReason("notify", ()))
                news = tuple(sorted({*own.news, *calls[name].news, f"for {name}"}))
                calls[other] = AlertReason(most_urgent([own.lane, calls[name].lane]), news)
        return calls

    def _route(self, lane: Lane, matching: list[Route]) -> list[str]:
        names: list[str] = []
        for route in matching:
            names += route.to
            if not route.also:
                break
        else:
            names += (
                name
                for name, target in self._targets.items()
                if _DEFAULT_NAME.fullmatch(name) and target.type in _DEFAULT_TYPES[lane]
            )
        in_slack = any(self._targets[name].type == "slack" for name in names)
        if lane == "page" and not in_slack and "slack" in self._targets:
            names.append("slack")
        return [self.named(name) for name in dict.fromkeys(names)]


def _matches(route: Route, finding: Finding) -> bool:
    return (
        (not route.lanes or finding.lane in route.lanes)
        and (not route.kinds or finding.kind in route.kinds)
        and (not route.agents or finding.agent_id in route.agents)
        and (not route.categories or any(tag in route.categories for tag in finding.categories))
    )
