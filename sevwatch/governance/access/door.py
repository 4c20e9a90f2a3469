"""Whether callers need credentials. Once they do, losing the store does not change that."""

import math
from contextlib import suppress
from pathlib import Path

from sevwatch.governance.access.settings import AccessSettings
from sevwatch.governance.access.tokens import TOKENS
from sevwatch.store.base import Store

MARKER = "needs-credentials"
_EXPLANATION = "sevwatch has had tokens. While this file is here, it lets nobody in without one.\n"


class Door:
    def __init__(self, settings: AccessSettings, store: Store, folder: Path) -> None:
        self._store, self._marker = store, folder / MARKER
        self._locked = bool(settings.token or settings.ingest_token or settings.proxy_header)
        with suppress(OSError):
            self._locked = self._locked or self._marker.exists()

    def is_locked(self) -> bool:
        """The first token that is made locks a running service."""
        if not self._locked and self._store.scan(TOKENS.name, -math.inf, math.inf, 1):
            self._locked = True
            # Where no file can be written, this process at least remembers.
            with suppress(OSError):
                self._marker.parent.mkdir(parents=True, exist_ok=True)
                self._marker.write_text(_EXPLANATION)
        return self._locked
