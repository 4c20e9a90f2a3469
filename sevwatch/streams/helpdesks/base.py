"""What a helpdesk is to sevwatch: the one interface of webhooks, polling, `connect` and write-back."""

import re
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, Field

from sevwatch.failures.repairs import Failure
from sevwatch.model.errors import UserError
from sevwatch.model.events import Name
from sevwatch.model.identity import account_name
from sevwatch.model.setting_types import is_among
from sevwatch.model.severity import Severity
from sevwatch.model.time import DAY, MINUTE, Duration, Instant
from sevwatch.store.base import Store
from sevwatch.streams.helpdesks.changes import Actor, Change
from sevwatch.streams.helpdesks.stored import StoredTickets
from sevwatch.streams.http_client import HttpClient, Reply, accepted
from sevwatch.streams.payloads import PartT, Raw, dig, instant, parse

T = TypeVar("T")

_LONGEST_ANSWER = 50_000_000


class SharedSettings(BaseModel):
    """Beside these, each helpdesk has `NAME_webhook_secret`, `_agent_accounts`, `_own_account` and `_url`."""

    poll: bool = Field(True, description="Poll each helpdesk whose credentials are set.")
    poll_every: Duration = Field(30.0, description="How often.")
    poll_per_minute: int | None = Field(
        None,
        ge=10,
        description="The requests that polling may make in a minute. Unset: 150 to Zendesk, 600 to Jira"
        " and 1,500 to Intercom. A changed ticket takes one to three.",
    )
    reviewer_names: dict[str, Name] = Field(
        default={}, description="A name for each account, as `slack:ID` or `jira:ID`: one person, one vote."
    )

    def person(self, service: str, account: str) -> str:
        return account_name(service, account, self.reviewer_names)


SettingsT = TypeVar("SettingsT", bound=SharedSettings)


class Login(NamedTuple):
    id: str
    name: str


class Listed(NamedTuple):
    """A ticket that has changed."""

    id: str
    updated: Instant
    data: Any


class Standing(NamedTuple):
    """How a ticket stands in the helpdesk, just before a write-back."""

    severity: Severity | None
    finished: bool
    stamp: str | None = None
    """Whatever the helpdesk needs to be told again when the priority is set."""


class NotFound(Failure):
    def __init__(self) -> None:
        super().__init__("validation", "the helpdesk has no such ticket, or hides it from this account")


class Connector(ABC, Generic[SettingsT]):
    """Each thread needs its own. Every method that asks the helpdesk may raise `Failure`."""

    name: ClassVar[str]
    ticket_ids: ClassVar[re.Pattern[str]]
    """An id goes into the path of a request, so only the helpdesk's own form will do."""
    event_prefix: ClassVar[str]
    """How the ids of its events start."""
    credentials: ClassVar[Mapping[str, str]]
    """The settings that its API needs, each with where to get it."""
    subscription: ClassVar[str]
    """How to set its webhook up."""
    ticket_path: ClassVar[tuple[str, ...]]
    """Where a webhook's body names its ticket."""
    refusals: ClassVar[Mapping[int, str]]
    """What HTTP 401 and 403 mean here."""
    requests_per_minute: ClassVar[int]
    listings_per_minute: ClassVar[int] = 1000

    def __init__(
        self,
        settings: SettingsT,
        store: Store | None = None,
        timeout: float = 30.0,
        wall: Callable[[], Instant] = time.time,
    ) -> None:
        self.settings, self.stored, self.wall = settings, StoredTickets(store), wall
        self.asked_at: deque[Instant] = deque(maxlen=settings.poll_per_minute or self.requests_per_minute)
        self._timeout = timeout
        self._client: HttpClient | None = None

    # Webhooks

    @abstractmethod
    def is_signed(self, secret: str, body: bytes, headers: Mapping[str, str]) -> bool: ...

    @abstractmethod
    def read(self, body: bytes) -> list[Raw]:
        """Empty for a webhook that says nothing about triage. `UserError` for one that cannot be read."""

    # Polling

    @abstractmethod
    def identify(self) -> Login:
        """Whom the credentials act as."""

    @abstractmethod
    def changed(self, since: Instant, token: str | None) -> tuple[list[Listed], str | None]:
        """A page of the tickets that have changed, and the token that asks for the next page, if any."""

    @abstractmethod
    def history(self, ticket: Listed) -> list[Raw]:
        """All that has happened to a ticket, with the ids that its webhooks gave or would have given."""

    # Write-back

    @abstractmethod
    def standing(self, ticket_id: str) -> Standing: ...

    @abstractmethod
    def set_priority(self, ticket_id: str, wanted: Severity, note: str, standing: Standing) -> None: ...

    @abstractmethod
    def leave_note(self, ticket_id: str, note: str, standing: Standing) -> None:
        """Nothing, where `set_priority` takes the note along."""

    @abstractmethod
    def last_setter(self, ticket_id: str) -> str | None:
        """The account that last changed the priority."""

    # What they share

    @abstractmethod
    def _headers(self) -> Mapping[str, str]:
        """Those that sign a request in."""

    def setting(self, name: str) -> Any:
        """One that every helpdesk has, such as `url` for `jira_url`."""
        return getattr(self.settings, f"{self.name}_{name}")

    def missing_credentials(self) -> list[str]:
        return [name for name in self.credentials if not getattr(self.settings, name)]

    @property
    def polled(self) -> bool:
        return self.settings.poll and not self.missing_credentials()

    def close(self) -> None:
        if self._client:
            self._client.close()

    @property
    def _api(self) -> str:
        return str(self.setting("url")).rstrip("/")

    def _ask(self, method: str, path: str, body: object, headers: Mapping[str, str]) -> Reply:
        self._client = self._client or HttpClient(self._api, self._timeout, _LONGEST_ANSWER)
        self.asked_at.append(self.wall())
        return self._client.ask(method, self._api + path, body, {"Accept": "application/json", **headers})

    def _call(self, method: str, path: str, body: object = None) -> Reply:
        return self._checked(self._ask(method, path, body, self._headers()))

    def _checked(self, answer: Reply) -> Reply:
        if answer.status == 404:
            raise NotFound
        if answer.status in self.refusals:
            raise Failure("authorization", f"HTTP {answer.status}; {self.refusals[answer.status]}")
        return accepted(answer)

    def _get(self, path: str, shape: type[PartT], search: object = None) -> PartT:
        try:
            return parse(self._call("POST" if search else "GET", path, search).body, shape)
        except UserError as error:
            raise Failure("malformed_output", f"the answer is not what was asked for ({error})") from None

    def _get_part(self, path: str, kind: type[T], *keys: str) -> T:
        """What the answer to a GET holds under nested keys."""
        if not isinstance(part := dig(self._call("GET", path).json(), *keys), kind):
            raise Failure("malformed_output", f"the answer holds no {keys[0]}")
        return part

    def _listed(self, item: object, key: str, *updated: str) -> Listed:
        """An item that cannot be read is listed all the same, to become a dead letter."""
        try:
            return Listed(str(dig(item, key)), instant(dig(item, *updated)), item)
        except ValueError:
            return Listed(str(dig(item, key)), self.wall() - MINUTE, item)

    def _reworded(self, change: Change, priority: str | None) -> list[Raw]:
        """A new subject or description is read, unless it is all that is known of an old ticket."""
        known = change.age < DAY or self.stored.describing(change.ticket_id)
        return change.opened(priority) if known else []

    def _actor(self, account: str | None, otherwise: Actor) -> Actor:
        if is_among(self.setting("own_account"), account):
            return "sevwatch"
        return "agent" if is_among(self.setting("agent_accounts"), account) else otherwise

    def _by(self, change: Change, account: str | None, otherwise: Actor) -> Change:
        """The change as made by this account. `otherwise` holds unless it is sevwatch's or the agent's."""
        person = self.settings.person(self.name, account or "unknown")
        return change._replace(actor=self._actor(account, otherwise), account=account, person=person)
