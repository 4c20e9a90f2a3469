"""A limit on guessing tokens that locks out nobody who has one.

An address that has tried too many wrong tokens is told to wait, and its guesses are not looked at. Many
callers may share an address, behind a proxy. So two kinds of token are always looked at: one too long to be
guessed, and one that has already worked from that address.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import TypeVar

from sevwatch.governance.access.tokens import digest_of
from sevwatch.model.time import MINUTE, Instant

T = TypeVar("T")

UNGUESSABLE_LENGTH = 32
MOST_GUESSES = 10
WINDOW = 5 * MINUTE
_MOST_ADDRESSES = 10_000


class TooManyGuesses(Exception):
    def __init__(self, wait: float) -> None:
        super().__init__("too many wrong tokens have come from this address; wait and try again")
        self.wait = wait


@dataclass
class _Tried:
    """The digests of the tokens that came from one address."""

    wrong: dict[str, Instant] = field(default_factory=dict)
    right: set[str] = field(default_factory=set)


class Guesses:
    """Each process counts for itself, so that a stranger causes no write to the store."""

    def __init__(self) -> None:
        self._by_address: OrderedDict[str, _Tried] = OrderedDict()
        self._lock = threading.Lock()

    def check(self, peer: str, token: str, verify: Callable[[], T | None], now: Instant) -> T | None:
        """What `verify` makes of the token. Raises `TooManyGuesses`."""
        digest, guessable = digest_of(token), len(token) < UNGUESSABLE_LENGTH
        # A long token may take a read of the store, which must not hold up other callers.
        if not guessable and (found := verify()):
            return found
        with self._lock:
            tried = self._tried_by(peer, now)
            # The same wrong token again, such as one that has expired, is no new guess.
            if len(tried.wrong) >= MOST_GUESSES and digest not in tried.wrong.keys() | tried.right:
                raise TooManyGuesses(min(tried.wrong.values()) + WINDOW - now)
            if guessable and (found := verify()):
                tried.right.add(digest)
                return found
            tried.wrong.setdefault(digest, now)
            return None

    def _tried_by(self, peer: str, now: Instant) -> _Tried:
        tried = self._by_address.setdefault(address := _network_of(peer), _Tried())
        self._by_address.move_to_end(address)
        if len(self._by_address) > _MOST_ADDRESSES:
            self._by_address.popitem(last=False)
        tried.wrong = {digest: at for digest, at in tried.wrong.items() if at > now - WINDOW}
        return tried


def _network_of(peer: str) -> str:
    """One machine has a whole IPv6 /64 to itself."""
    try:
        address = ip_address(peer)
    except ValueError:
        return peer
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return peer
