"""The store in one Redis primary: a hash for each table and counter group, a sorted set for each index."""

import math
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from itertools import chain
from typing import Any

import redis
import structlog
from msgspec import msgpack

from sevwatch.failures.repairs import Failure
from sevwatch.store.base import (
    FORMAT,
    STAMP_BYTES,
    Commit,
    Conflict,
    Entry,
    Place,
    UnusableStore,
    check_format,
    probe_write,
    slices,
)
from sevwatch.store.redis_client import follow_primary, open_client
from sevwatch.store.settings import RedisSettings

log = structlog.get_logger()

_REWRITE_TIMEOUT = 600.0
# Lua's `unpack` fails at 8,000 values, and a pair takes two.
_PER_COMMAND = 2000
_LOST = "has lost sevwatch's data; restore it from a backup, or restart sevwatch to begin with nothing"
_EVICTS = "deletes data when it is full; set maxmemory-policy noeviction"
_ENTRIES = "entries"
_Argument = bytes | str | float
_Step = tuple[str, str, Sequence[_Argument]]


class RedisStore:
    def __init__(
        self,
        url: str,
        prefix: str = "sevwatch",
        *,
        settings: RedisSettings | None = None,
        only_copy: bool = False,
    ) -> None:
        """`only_copy` says that nothing can rebuild what Redis loses, so an empty one must not be used."""
        self._redis, self._where = open_client(url, settings or RedisSettings())
        self._prefix, self._life = prefix, f"{prefix}:life"
        self._id: Any = b""
        self._commits = 0
        self._suspect = False
        """Redis has lost our data, or may evict it. Nothing is read or written until that is over."""
        self._commit = self._redis.register_script((files(__package__) / "commit.lua").read_text())
        self._scan = self._redis.register_script((files(__package__) / "scan.lua").read_text())
        with self._errors():
            if self._info("cluster").get("cluster_enabled"):
                raise UnusableStore(f"{self._where} is a Redis Cluster; sevwatch needs a single primary")
            self._redis.setnx(f"{prefix}:format", FORMAT)
            found = self._redis.get(f"{prefix}:format") or b"0"
            if only_copy and found.isdigit():
                self._redis.hsetnx(self._life, "id", os.urandom(16).hex())
                self._id = self._redis.hget(self._life, "id")
        if not found.isdigit():
            raise UnusableStore(f"another program keeps keys under {prefix}: in {self._where}")
        check_format(int(found), self._where)

    def read(self, table: str, keys: Sequence[str]) -> list[bytes | None]:
        with self._errors():
            return self._redis.hmget(self._table(table), keys) if keys else []

    def scan(
        self,
        index: str,
        low: float,
        high: float,
        limit: int,
        after: Place | None = None,
        reverse: bool = False,
    ) -> list[Place]:
        with self._errors():
            if after:
                flat = self._scan([self._index(index)], [low, high, limit, int(reverse), *after])
                found = zip(flat[::2], map(float, flat[1::2]), strict=True)
            elif reverse:
                found = self._redis.zrevrangebyscore(self._index(index), high, low, 0, limit, True)
            else:
                found = self._redis.zrangebyscore(self._index(index), low, high, 0, limit, True)
        return [(member.decode(), score) for member, score in found]

    def size(self, index: str, low: float = -math.inf, high: float = math.inf) -> int:
        with self._errors():
            return int(self._redis.zcount(self._index(index), low, high))

    def entries(self, keys: Sequence[str]) -> dict[str, Entry]:
        found = zip(keys, self.read(_ENTRIES, keys), strict=True)
        return {key: msgpack.decode(stored, type=Entry) for key, stored in found if stored}

    def search(
        self, terms: Sequence[str], low: float, high: float, limit: int, after: Place | None = None
    ) -> list[Place]:
        """Redis has no text index, so this names every entry of that time."""
        return self.scan(_ENTRIES, low, high, limit, after, reverse=True)

    def purge(self) -> bool:
        return False

    def counters(self, groups: Sequence[str]) -> list[dict[str, int]]:
        with self._errors(), self._redis.pipeline() as pipeline:
            for group in groups:
                pipeline.hgetall(self._group(group))
            found = pipeline.execute()
        return [{name.decode(): int(value) for name, value in group.items()} for group in found]

    def commit(self, commit: Commit) -> None:
        keys = {f"{self._prefix}:format": 1, self._life: 2}
        seen = self._commits
        arguments: list[_Argument] = [FORMAT, STAMP_BYTES, self._id, seen]
        for verb, key, values in self._steps(commit):
            arguments += (verb, keys.setdefault(key, len(keys) + 1), len(values))
            arguments += values
        with self._errors():
            outcome, value = self._commit(keys=list(keys), args=arguments)
        match outcome:
            case b"applied":
                self._commits = max(self._commits, value)
            case b"newer":
                check_format(value, self._where)
            case b"conflict":
                raise Conflict(value.decode().removeprefix(self._table("")))
            case b"behind":
                missing, self._commits = seen - value, value
                # Only this caller hears of it, and some pass over a failure.
                log.error("the store went back", commits=missing)
                raise Failure("lost_state", f"{self._where} has lost at least its last {missing:,} commits")
            case _:
                self._suspect = True
                raise Failure("lost_state", f"{self._where} {_LOST}")

    def probe(self) -> None:
        with self._errors():
            follow_primary(self._redis)
            self._check_trusted()
        self.commit(probe_write(0))

    def examine(self) -> list[str]:
        """As far as the server lets its settings be seen."""
        with self._errors():
            if self._evicts():
                raise UnusableStore(f"{self._where} {_EVICTS}")
            forgets = self._info("persistence").get("aof_enabled") == 0
        return [f"{self._where} keeps no append-only file; set appendonly yes"] if forgets else []

    def compact(self) -> None:
        with self._errors():
            self._await_rewrite()
            if self._info("persistence").get("aof_enabled"):
                self._redis.bgrewriteaof()
                self._await_rewrite()
            self._redis.bgsave()
            status = self._await_rewrite()
        if "err" in (status.get("aof_last_bgrewrite_status"), status.get("rdb_last_bgsave_status")):
            raise Failure("timeout", f"{self._where} could not rewrite its files; see its log")

    def close(self) -> None:
        self._redis.close()

    def _check_trusted(self) -> None:
        lost = self._id and self._redis.hget(self._life, "id") != self._id
        cause = _LOST if lost else _EVICTS if self._evicts() else None
        self._suspect = cause is not None
        if cause:
            raise Failure("lost_state", f"{self._where} {cause}")

    def _evicts(self) -> bool:
        """The `volatile` policies evict only keys that expire, and none of ours does."""
        memory = self._info("memory")
        return bool(memory.get("maxmemory")) and str(memory.get("maxmemory_policy")).startswith("allkeys")

    def _steps(self, commit: Commit) -> Iterator[_Step]:
        for table, stamps in commit.expected.items():
            for keys in slices(list(stamps), _PER_COMMAND):
                yield "EXPECT", self._table(table), [*keys, *(stamps[key] for key in keys)]
        entries = {key: entry and msgpack.encode(entry) for key, entry in commit.entries.items()}
        times = {key: entry and entry.at for key, entry in commit.entries.items()}
        for table, records in (*commit.records.items(), (_ENTRIES, entries)):
            kept = [record for record in records.items() if record[1] is not None]
            yield from _paired("HSET", self._table(table), kept)
            for keys in slices([key for key, value in records.items() if value is None], _PER_COMMAND):
                yield "HDEL", self._table(table), keys
        for index, scores in (*commit.scores.items(), (_ENTRIES, times)):
            ranked = [(score, member) for member, score in scores.items() if score is not None]
            if any(score != score for score, _ in ranked):
                raise ValueError(f"a score in {index} is not a number")
            yield from _paired("ZADD", self._index(index), ranked)
            removed = [member for member, score in scores.items() if score is None]
            for members in slices(removed, _PER_COMMAND):
                yield "ZREM", self._index(index), members
        for group in commit.dropped:
            yield "UNLINK", self._group(group), []
        for group, amounts in commit.increments.items():
            yield from _paired("HINCRBY", self._group(group), list(amounts.items()))

    def _await_rewrite(self) -> dict[str, Any]:
        deadline = time.monotonic() + _REWRITE_TIMEOUT
        busy = ("aof_rewrite_in_progress", "aof_rewrite_scheduled", "rdb_bgsave_in_progress")
        while any(map((status := self._info("persistence")).get, busy)):
            if time.monotonic() > deadline:
                raise Failure("timeout", f"{self._where} is still rewriting its files")
            time.sleep(0.05)
        return status

    def _info(self, section: str) -> dict[str, Any]:
        try:
            return dict(self._redis.info(section))
        except redis.exceptions.NoPermissionError:
            return {}

    def _table(self, name: str) -> str:
        return f"{self._prefix}:t:{name}"

    def _index(self, name: str) -> str:
        return f"{self._prefix}:i:{name}"

    def _group(self, name: str) -> str:
        return f"{self._prefix}:c:{name}"

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            if self._suspect:
                self._check_trusted()
            yield
        except (redis.AuthenticationError, redis.exceptions.NoPermissionError) as error:
            raise Failure("authorization", f"{self._where} refused: {error}") from None
        except redis.InvalidResponse:
            raise Failure("malformed_output", f"{self._where} does not answer as Redis does") from None
        except redis.RedisError as error:
            # A long command from a client that has not logged in is refused before it is read.
            if "unauthenticated" in str(error):
                raise Failure("authorization", f"{self._where} refused: it wants a password") from None
            if isinstance(error, redis.ReadOnlyError):
                # After a failover the name leads to the new primary, but open connections do not.
                self._redis.connection_pool.disconnect(inuse_connections=False)
            raise Failure("timeout", f"{self._where}: {error}") from None


def _paired(verb: str, key: str, pairs: list[Any]) -> Iterator[_Step]:
    for some in slices(pairs, _PER_COMMAND):
        yield verb, key, list(chain.from_iterable(some))
