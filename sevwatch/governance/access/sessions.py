"""Browser sessions. One lasts only while the token that began it is good, and its cookie is stored hashed."""

import secrets

from msgspec import Struct

from sevwatch.governance.access.roles import Caller
from sevwatch.governance.access.settings import AccessSettings
from sevwatch.governance.access.tokens import TOKENS, bearer, digest_of, holder, id_in
from sevwatch.model.time import Instant
from sevwatch.store.audit_log import record
from sevwatch.store.base import Store
from sevwatch.store.transaction import Table, Transaction, transact


class BrowserSession(Struct, frozen=True):
    ends_at: Instant
    token_id: str | None
    """None for the owner token of the settings."""
    proof: str
    """A hash of the cookie with the token. Without the cookie it is no help in guessing a weak token."""


SESSIONS = Table("sessions", BrowserSession)
"""By the cookie's hash, and listed by when they end."""


def sign_in(settings: AccessSettings, store: Store, secret: str, now: Instant) -> str | None:
    """A cookie's value, if the token is a person's and good."""
    caller = bearer(settings, store, secret, now)
    if caller is None or not caller.may("viewer"):
        return None
    cookie = secrets.token_hex(32)
    token_id = id_in(secret) if caller.via == "token" else None
    session = BrowserSession(now + settings.session_length, token_id, digest_of(cookie + secret))

    def work(tx: Transaction) -> None:
        tx.put_listed(SESSIONS, digest_of(cookie), session, session.ends_at)
        record(tx, now, caller.name, "session.started", token_id or "")

    transact(store, "sessions", work)
    return cookie


def signed_in(settings: AccessSettings, store: Store, cookie: str, now: Instant) -> Caller | None:
    session = SESSIONS.get(store, digest_of(cookie))
    if session is None or now >= session.ends_at:
        return None
    if session.token_id is not None:
        token = TOKENS.get(store, session.token_id)
        return holder(token, now) if token else None
    same = settings.token and session.proof == digest_of(cookie + settings.token.get_secret_value())
    return Caller("owner", "owner", "setting") if same else None


def sign_out(store: Store, cookie: str) -> None:
    def work(tx: Transaction) -> None:
        if tx.get(SESSIONS, digest_of(cookie)):
            tx.delete_listed(SESSIONS, digest_of(cookie))

    transact(store, "sessions", work)
