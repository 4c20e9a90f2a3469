"""The audit log.

A link is stored by the commit that it tells of, and reads nothing, so writers never conflict over a chain.
`seal` then numbers and hashes the waiting links, about once a second.
"""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from sevwatch.model.audit import CHECKPOINT, OPERATORS, Act, Call, Head, Link, Review, hash_of, sealed
from sevwatch.model.facts import Acted, Classified, Fact, Reviewed
from sevwatch.model.time import Instant, rfc3339
from sevwatch.store.base import Store, slices
from sevwatch.store.outbox import Outbox
from sevwatch.store.transaction import Table, Transaction, members, transact

_AT_ONCE = 20
"""A link holds a whole batch, so a backlog of them is large."""


class Chain(Struct, frozen=True):
    first: int = 1
    """The number of the oldest link that retention has left."""
    head: Head = Head()


UNSEALED = Outbox("audit", Link)
LINKS = Table("audit_links", Link)
CHAINS = Table("audit_chains", Chain)
"""Listed in the index of the same name."""


def record(
    tx: Transaction, at: Instant, by: str, action: str, subject: str = "", /, **details: object
) -> None:
    """Put on record what a person or a job did, if and when `tx` commits.

    `action` reads as `silence.created`, and `subject` is the id of what it was done to. Nothing here can be
    erased, so `details` holds names, ids and figures as JSON data: no customer text, no free-text notes.
    """
    plain = msgspec.json.decode(msgspec.json.encode(details))
    UNSEALED.put(tx, Link(OPERATORS, at, acts=[Act(by, action, subject, plain)]), at)


def record_action(tx: Transaction, at: Instant, action: Acted) -> None:
    """What was done to an agent, or that this was taken back. Its reason is free text, and stays out."""
    removed = action.removed_at is not None
    by = (action.removed_by if removed else action.by) or "an unsigned event"
    what = f"{action.action}.{'removed' if removed else 'recorded'}"
    serving = {"model": action.model, "prompt_version": action.prompt, "synthetic": action.synthetic or None}
    source = {"dated": rfc3339(int(action.at)), "id": action.id}
    if action.relayed_by and not removed:
        source["relayed_by"] = action.relayed_by
    record(tx, at, by, what, action.agent, **source, **serving)


def record_batch(tx: Transaction, at: Instant, chain: str, added: Iterable[tuple[str, Fact]]) -> None:
    """One link for a batch's classifications and reviews, if it has any."""
    calls, reviews, rubric = [], [], ""
    for ticket_id, f in added:
        rubric = f.rubric
        if type(f) is Classified:
            v = f.version
            calls.append(
                Call(f.at, ticket_id, f.id, f.severity, f.confidence, v.agent, v.model, v.prompt, f.synthetic)
            )
        elif type(f) is Reviewed:
            who = (f.reviewer, f.role, f.purpose, f.relayed_by)
            reviews.append(Review(f.at, ticket_id, f.id, f.severity, *who, f.synthetic))
    if calls or reviews:
        UNSEALED.put(tx, Link(chain, at, rubric, calls, reviews), at)


def seal(store: Store) -> bool:
    """Add the oldest waiting links to their chains. True if more may be waiting."""

    def work(tx: Transaction) -> bool:
        waiting, more = UNSEALED.portion(tx, lambda link: len(link.calls) + len(link.reviews))
        for key, link in waiting.items():
            UNSEALED.remove(tx, key)
            _append(tx, link)
        return more

    return transact(store, "audit log", work)


def chains(store: Store) -> dict[str, Chain]:
    """Every chain by name, with all that has been recorded so far sealed in."""
    for _ in range(UNSEALED.depth(store)):
        if not seal(store):
            break
    return CHAINS.get_many(store, _names(store))


def read_links(store: Store, chain: str, numbers: range) -> Iterator[tuple[int, Link | None]]:
    """None stands for a link that is missing or no longer reads as one."""
    for some in slices(numbers, _AT_ONCE):
        found = store.read(LINKS.name, [link_key(chain, number) for number in some])
        for number, stored in zip(some, found, strict=True):
            try:
                yield number, LINKS.decode(stored) if stored else None
            except (msgspec.DecodeError, UnicodeDecodeError):
                yield number, None


def cut(store: Store, wall: Instant, before: Instant) -> bool:
    """Delete some links older than `before`, and leave a checkpoint for them. True if any went."""

    def work(tx: Transaction, name: str) -> bool:
        chain = CHAINS.get(store, name) or Chain()
        last = None
        oldest = range(chain.first, chain.head.number + 1)[: 5 * _AT_ONCE]
        for number, link in read_links(store, name, oldest):
            # A damaged link goes only with a sound old one after it, so that expiry cannot hide an edit.
            if link and link.number == number and link.hash == hash_of(link):
                if link.at >= before:
                    break
                last = link
        current = tx.get(CHAINS, name) if last else None
        if last is None or current is None or current.first != chain.first:
            return False
        for number in range(chain.first, last.number + 1):
            tx.put(LINKS, link_key(name, number), None)
        tx.put(CHAINS, name, Chain(last.number + 1, current.head))
        act = Act("sevwatch", CHECKPOINT, name, {"number": last.number, "hash": last.hash})
        _append(tx, Link(name, wall, acts=[act]))
        return True

    def cut_chain(name: str) -> bool:
        return transact(store, "audit log", lambda tx: work(tx, name))

    return any(list(map(cut_chain, _names(store))))


def link_key(chain: str, number: int) -> str:
    return f"{chain}#{number}"


def _names(store: Store) -> list[str]:
    return list(members(store, CHAINS.name))


def _append(tx: Transaction, link: Link) -> None:
    chain = tx.get(CHAINS, link.chain) or Chain()
    link = sealed(link, chain.head)
    tx.put(LINKS, link_key(link.chain, link.number), link)
    tx.put_listed(CHAINS, link.chain, Chain(chain.first, Head(link.number, link.hash, link.at)), 0)
