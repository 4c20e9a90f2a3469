"""Which tickets someone must be woken for, worked out from the manual and with none of sevwatch's code.

It errs to one side. Where the manual leaves room, as with acts that are stamped out of order, it expects
no page. It never says that a page is wrong.
"""

import math
from dataclasses import dataclass, field

MINUTE = 60
CALL_WITHIN, P1_LIMIT, LONGEST_GAP, SKEW = 5 * MINUTE, 30 * MINUTE, 15 * MINUTE, 5 * MINUTE
ALARMS = {"fire": "The warehouse is ablaze.", "flood": "The cellar is flooded."}
"""Each P1 rule, with words that fire it."""


@dataclass
class Emergency:
    ticket: str
    by_rule: bool
    """Otherwise only the agent's call or a ruling makes it a P1."""
    step: float
    due: float
    """When it is to page, gaps and silences aside."""
    audible_from: float | None = None


@dataclass
class Family:
    """A ticket and those merged into it."""

    tickets: list[str]
    born: float
    emergencies: list[Emergency] = field(default_factory=list)
    calls: list[str | None] = field(default_factory=list)
    """The levels that the agent and reviewers have named."""
    was_p1: bool = False
    p1_since: float = math.inf
    """The step from which it may have been a P1 without a close. More evidence is the same emergency."""
    touched: bool = False
    """Staff or a reviewer have acted on it, so that words which it came with may have been answered."""
    closed: bool = False
    in_hand: bool = False
    """Staff may have taken its P1 on, or its events are out of order. That lasts until they close it."""
    lost_sight_of: bool = False
    """It may have expired, or have been merged otherwise than it seems. Nothing more is expected of it."""
    latest: float = 0.0

    def take_in_hand(self):
        self.emergencies, self.in_hand = [], True


@dataclass
class Acknowledgement:
    incident: str
    saw: set[str]
    seen_at_step: int
    step: int


class Emergencies:
    def __init__(self):
        self.families = {}
        self.acknowledgements, self.silences = [], {}
        self.pages = []
        """What has rung at the pager, each with the step at which it did."""
        self.step = 0
        self.met = set()
        """The emergencies that were due and had rung, which shows that a walk held something."""

    def open(self):
        families = {family.tickets[0]: family for family in self.families.values()}
        return [(family, each) for family in families.values() for each in family.emergencies]

    def hear(self, event, at, now):
        """Take a ticket's event, which is stamped `at` and arrives `now`."""
        self.step += 1
        kind, ticket = event["type"].removeprefix("ticket."), event["ticket_id"]
        if kind == "erased":
            return
        family = self._family(ticket, now)
        alarming = event.get("body") in ALARMS.values() and event.get("author", "customer") == "customer"
        reports = alarming and kind == "message"
        if kind == "merged":
            self._merge(family, self._family(event["into"], now), ticket, at, now)
        elif at < family.latest and not (reports and at >= now and self._only_a_close_is_ahead(family)):
            family.take_in_hand()
            family.touched = family.was_p1 = True
            family.closed = False
        else:
            self._act(family, kind, event, alarming, max(at, now))
        family.latest = max(family.latest, at)
        family.p1_since = min(family.p1_since, self.step) if family.was_p1 and not family.closed else math.inf

    def expire(self, before):
        """Retention ran. It may have taken any older ticket but an unhandled P1."""
        for family in self.families.values():
            family.lost_sight_of |= family.born < before and not family.emergencies

    def look(self, pages, now):
        """The service has had its turn. Gives the emergencies that are past every allowed gap and unrung."""
        self.step += 1
        self.pages += [(self.step, page) for page in pages[len(self.pages) :]]
        last_ring = max((page.at for page in pages), default=-math.inf)
        unrung = []
        for family, each in self.open():
            if now < each.due or self._silenced(family, now):
                each.audible_from = None
                continue
            each.audible_from = each.audible_from or now
            if self._has_rung(family, each):
                self.met.add((each.ticket, each.step))
            elif now >= min(each.audible_from, last_ring) + LONGEST_GAP:
                unrung.append(each)
        return unrung

    def _has_rung(self, family, emergency):
        """A page that is still open rang for it and was acknowledged by nobody who had not seen it."""
        names = set(family.tickets)

        def covers(acknowledgement):
            return acknowledgement.seen_at_step >= emergency.step and acknowledgement.saw & names

        for step, page in self.pages:
            if page.status != "resolved":
                since = [a for a in self.acknowledgements if a.incident == page.incident and a.step >= step]
                rang = step > emergency.step and page.rang_for & names
                if any(map(covers, since)) or (rang and not since):
                    return True
        return False

    def _silenced(self, family, now):
        return any(
            now < until and (ticket is None or ticket in family.tickets)
            for ticket, until in self.silences.values()
        )

    def _family(self, ticket, now):
        return self.families.setdefault(ticket, Family([ticket], now))

    def _only_a_close_is_ahead(self, family):
        return family.closed and not family.in_hand

    def _raise(self, family, ticket, due, *, by_rule):
        family.was_p1 = True
        if not (family.in_hand or family.closed or family.lost_sight_of):
            family.emergencies.append(Emergency(ticket, by_rule, min(family.p1_since, self.step), due))

    def _act(self, family, kind, event, alarming, at):
        ticket, by_staff = event["ticket_id"], event.get("author", "staff") == "staff"
        if kind in ("classified", "reviewed") and event.get("purpose") != "calibration":
            self._level_named(family, kind, event, at)
        if alarming:
            self._alarm(family, kind, ticket, at)
        elif kind == "judged":
            family.was_p1 = True
        elif kind == "escalated" or (kind == "message" and by_staff):
            family.touched = True
            filed_as_p1 = not family.calls or "P1" in family.calls or None in family.calls
            if family.was_p1 and (kind == "escalated" or filed_as_p1):
                family.take_in_hand()
        elif kind == "status" and event["status"] == "resolved":
            family.touched = True
            if by_staff:
                family.emergencies, family.closed, family.in_hand = [], True, False
        elif kind == "status" and family.closed:
            family.closed = False
            if by_staff and family.calls and set(family.calls) == {"P1"}:
                self._raise(family, ticket, at + P1_LIMIT, by_rule=False)

    def _alarm(self, family, kind, ticket, at):
        if kind == "message":
            family.closed = False
        elif family.touched or family.was_p1:
            family.was_p1 = True
            return
        filed_low = family.calls and set(family.calls) <= {"P3", "P4"}
        wait = 0 if filed_low else P1_LIMIT if family.calls else CALL_WITHIN
        self._raise(family, ticket, at + wait, by_rule=True)

    def _level_named(self, family, kind, event, at):
        level = event["severity"] if event["severity"] in ("P1", "P2", "P3", "P4") else None
        untouched = not family.touched
        family.calls.append(level)
        if kind == "reviewed":
            family.touched = True
            if level != "P1":
                family.emergencies = []
        elif level != "P1":
            family.emergencies = [each for each in family.emergencies if each.by_rule]
        if level in ("P1", "P2"):
            # Filed so high, it pages only when its deadline passes.
            for each in family.emergencies:
                each.due = max(each.due, at + P1_LIMIT)
        if level == "P1" and untouched and (kind == "classified" or event["role"] == "expert"):
            self._raise(family, event["ticket_id"], at + P1_LIMIT, by_rule=False)
        family.was_p1 |= level == "P1"

    def _merge(self, family, survivor, ticket, at, now):
        out_of_order = at < max(family.latest, survivor.latest)
        if family is survivor or (ticket != family.tickets[0] and not out_of_order):
            return
        # The order of the merges is in doubt, and so it is not known which ticket has the others' events.
        family.lost_sight_of |= out_of_order and len(family.tickets) > 1
        # A P1 that joins one which staff have dealt with is taken for its duplicate.
        dealt_with = survivor.in_hand or (survivor.closed and survivor.was_p1)
        doubtful = family.in_hand or out_of_order or at > now
        for each in family.emergencies:
            each.due = max(each.due, now + P1_LIMIT)
        survivor.tickets += family.tickets
        survivor.emergencies += family.emergencies
        survivor.calls += [*family.calls, None]
        survivor.born = min(survivor.born, family.born)
        survivor.latest = max(survivor.latest, family.latest, at)
        survivor.was_p1 |= family.was_p1
        survivor.p1_since = min(survivor.p1_since, family.p1_since)
        survivor.touched |= family.touched
        survivor.lost_sight_of |= family.lost_sight_of
        if dealt_with or doubtful or survivor.lost_sight_of:
            survivor.take_in_hand()
        self.families |= dict.fromkeys(family.tickets, survivor)
