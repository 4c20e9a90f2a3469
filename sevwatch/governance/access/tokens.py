"""Tokens. Only their SHA-256 is stored: they are 256 random bits, so a slow hash would add nothing."""

import hmac
import secrets
from hashlib import sha256

from msgspec import Struct, structs
from pydantic import SecretStr

from sevwatch.governance.access.roles import Caller, Role
from sevwatch.governance.access.settings import AccessSettings
from sevwatch.model.errors import UserError
from sevwatch.model.identity import MAX_NAME, tidy_name
from sevwatch.model.time import NEVER, Instant
from sevwatch.store.audit_log import record
from sevwatch.store.base import Store
from sevwatch.store.transaction import Table, Transaction, transact

_PREFIX = "sevw_"


class Token(Struct, frozen=True):
    id: str
    name: str
    role: Role
    digest: str
    created_at: Instant
    expires_at: Instant = NEVER
    revoked_at: Instant | None = None

    def state(self, now: Instant) -> str:
        return "revoked" if self.revoked_at is not None else "expired" if now >= self.expires_at else "active"


TOKENS = Table("tokens", Token)
"""By id, and listed by creation. A revoked one stays, so that revoking the last does not open the service."""


def digest_of(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()


def is_secret(given: str, known: SecretStr | None) -> bool:
    return known is not None and hmac.compare_digest(digest_of(given), digest_of(known.get_secret_value()))


def create_token(
    store: Store, name: str, role: Role, by: str, now: Instant, lifetime: float = NEVER
) -> tuple[Token, str]:
    """The record, and the secret, which cannot be had again."""
    tidy = tidy_name(name)
    if tidy is None:
        raise UserError(f"a name must be 1 to {MAX_NAME} printable characters")
    if tidy in ("owner", "ingest", "sevwatch"):
        raise UserError(f"the name {tidy} is sevwatch's own; name the person or the program")
    token_id = secrets.token_hex(6)
    secret = f"{_PREFIX}{token_id}_{secrets.token_hex(32)}"
    token = Token(token_id, tidy, role, digest_of(secret), now, now + lifetime)

    def work(tx: Transaction) -> None:
        tx.put_listed(TOKENS, token.id, token, now)
        record(tx, now, by, "token.created", token.id, name=tidy, role=role)

    transact(store, "tokens", work)
    return token, secret


def list_tokens(store: Store) -> list[Token]:
    return list(TOKENS.listed(store, TOKENS.name))


def revoke_tokens(store: Store, id_or_name: str, by: str, now: Instant) -> list[Token]:
    """Revoke one token by id, or all of a name's. Returns those that were not revoked before."""
    ids = [t.id for t in list_tokens(store) if id_or_name == t.id or tidy_name(id_or_name) == t.name]
    if not ids:
        raise UserError("no token has that id or name; see sevwatch token list")

    def work(tx: Transaction) -> list[Token]:
        standing = [token for token in tx.get_many(TOKENS, ids).values() if token.revoked_at is None]
        for token in standing:
            tx.put(TOKENS, token.id, structs.replace(token, revoked_at=now))
            record(tx, now, by, "token.revoked", token.id, name=token.name, role=token.role)
        return standing

    return transact(store, "tokens", work)


def bearer(settings: AccessSettings, store: Store, secret: str, now: Instant) -> Caller | None:
    """Whose token this is, if it is a good one."""
    given: dict[Role, SecretStr | None] = {"owner": settings.token, "ingest": settings.ingest_token}
    for role, known in given.items():
        if is_secret(secret, known):
            return Caller(role, role, "setting")
    token = TOKENS.get(store, id_in(secret)) if secret.isascii() and secret.startswith(_PREFIX) else None
    return holder(token, now) if token and hmac.compare_digest(digest_of(secret), token.digest) else None


def holder(token: Token, now: Instant) -> Caller | None:
    return Caller(token.name, token.role) if token.state(now) == "active" else None


def id_in(secret: str) -> str:
    return secret.removeprefix(_PREFIX)[:12]
