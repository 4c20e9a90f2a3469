"""Checking audit chains, in a store or in an exported file.

The hashes show an edit, a removal or a reordering. They cannot show that the end of a chain was cut off, or
that all of it was hashed anew: for that the chain must still hold heads that were exported earlier.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import msgspec

from sevwatch.model.audit import CHECKPOINT, Head, Link, hash_of
from sevwatch.model.errors import UserError
from sevwatch.model.time import Instant
from sevwatch.store.audit_log import CHAINS, chains, read_links
from sevwatch.store.base import Store

_MOST_PROBLEMS = 100
_decode_link = msgspec.json.Decoder(Link).decode


@dataclass
class _Walk:
    start: Head
    """What the first link says came before it."""
    last: Head
    vouched: bool
    """The chain starts at its first link, or at a checkpoint that it holds."""


@dataclass
class ChainCheck:
    exported: Mapping[str, Head]
    expired_before: Instant
    """An exported head older than this may have been cut by retention."""
    links: int = 0
    entries: int = 0
    heads_matched: int = 0
    heads_expired: int = 0
    problems: list[str] = field(default_factory=list)
    walks: dict[str, _Walk] = field(default_factory=dict)

    def add(self, link: Link) -> None:
        """Links of one chain must come in order."""
        where = f"{link.chain} #{link.number}"
        self.links += 1
        self.entries += len(link.calls) + len(link.reviews) + len(link.acts)
        start = Head(link.number - 1, link.previous)
        walk = self.walks.setdefault(link.chain, _Walk(start, start, start == Head()))
        if link.hash != hash_of(link):
            self.note(f"{where}: edited; it does not match its hash")
        if link.number != walk.last.number + 1:
            self.note(f"{where}: comes after #{walk.last.number}; links are missing or out of order")
        elif link.previous != walk.last.hash:
            self.note(f"{where}: does not follow from the link before it, which was replaced")
        walk.last = Head(link.number, link.hash, link.at)
        cut = {"number": walk.start.number, "hash": walk.start.hash}
        walk.vouched |= any(act.action == CHECKPOINT and act.details == cut for act in link.acts)
        if (head := self.exported.get(link.chain)) and head.number == link.number:
            self._compare(link.chain, head, link.hash)

    def finish(self) -> "ChainCheck":
        for chain, walk in self.walks.items():
            if not walk.vouched:
                self.note(f"{chain}: starts at #{walk.start.number + 1}, and no checkpoint accounts for that")
        for chain, head in self.exported.items():
            self._account_for(chain, head, self.walks.get(chain))
        return self

    def note(self, problem: str) -> None:
        if len(self.problems) < _MOST_PROBLEMS:
            self.problems.append(problem)

    def _account_for(self, chain: str, head: Head, walk: _Walk | None) -> None:
        if walk is None:
            self.note(f"{chain}: the whole chain is gone; it had reached #{head.number}")
        elif head.number > walk.last.number:
            self.note(
                f"{chain}: the tail is cut; it ends at #{walk.last.number} and had reached #{head.number}"
            )
        elif head.number <= walk.start.number and head.at >= self.expired_before:
            self.note(f"{chain}: #{head.number} was cut before its retention period had passed")
        elif head.number == walk.start.number:
            self._compare(chain, head, walk.start.hash)
        elif head.number < walk.start.number:
            self.heads_expired += 1

    def _compare(self, chain: str, head: Head, found: str) -> None:
        if head.hash == found:
            self.heads_matched += 1
        else:
            self.note(f"{chain} #{head.number}: differs from the exported head; the chain was rewritten")


def verify_store(store: Store, exported: Mapping[str, Head], expired_before: Instant) -> ChainCheck:
    verification = ChainCheck(exported, expired_before)
    for name, chain in chains(store).items():
        last = None
        for number, last in read_links(store, name, range(chain.first, chain.head.number + 1)):
            if last is None or (last.chain, last.number) != (name, number):
                if (now := CHAINS.get(store, name)) and now.first > number:
                    raise UserError("retention cut the log while it was being read; verify it again")
                verification.note(f"{name} #{number}: missing or unreadable")
            else:
                verification.add(last)
        if last and last.hash != chain.head.hash:
            verification.note(f"{name} #{last.number}: is not the link that the chain's head names")
    return verification.finish()


def verify_export(
    lines: Iterable[bytes], exported: Mapping[str, Head], expired_before: Instant
) -> ChainCheck:
    verification = ChainCheck(exported, expired_before)
    for number, line in enumerate(lines, 1):
        try:
            if text := line.removeprefix(b"\xef\xbb\xbf").strip():
                verification.add(_decode_link(text))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            verification.note(f"line {number}: not a link of an exported audit log")
    if not verification.links:
        raise UserError("the file holds no audit link; give what sevwatch audit export printed, as UTF-8")
    return verification.finish()


def heads(store: Store) -> dict[str, Head]:
    return {name: chain.head for name, chain in chains(store).items()}
