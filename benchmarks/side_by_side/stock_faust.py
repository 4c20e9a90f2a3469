"""The obvious build: a stock Faust agent with pydantic, zen-engine, and a Redis read and write per event.

It has the shipped rules, in zen-engine's fastest form, but finds their signals by keyword. It keeps no
clocks, counts, text or audit log, sends nothing, and does not guard against replays.
"""

import asyncio
import json
import os
import re
import sys

import faust
import zen
from redis.asyncio import Redis

from benchmarks.side_by_side.stream import RUBRIC
from sevwatch.model.decoding import EVENT
from sevwatch.rules import load_rubric

_REPORT_EVERY = 200
_KEYWORDS = {
    "security_breach": ("breach",),
    "account_takeover": ("hacked", "locked out"),
    "exposed_data": ("other customers",),
    "fraud": ("fraud", "unauthorized"),
    "physical_safety": ("caught fire", "injured"),
    "total_outage": ("is down", "outage"),
    "data_loss": ("data loss", "deleted"),
    "customer_angry": ("furious", "unacceptable"),
    "card_stolen": ("stolen",),
}


def in_zen(rule: str) -> str:
    condition = rule.removeprefix("IF ").rpartition(" THEN ")[0]
    condition = re.sub(r"\bNOT (\w+)", r"NOT (\1)", condition).replace("$", "")
    return re.sub(r"\b(AND|OR|NOT)\b", lambda word: word[0].lower(), condition)


async def main(total: int) -> None:
    rubric = load_rubric(RUBRIC)
    rules = list(rubric.rules.values())
    evaluate = zen.compile_expression(f"[{', '.join(in_zen(rule.text) for rule in rules)}]").evaluate
    signals = {name for rule in rules for name in rule.signals}
    prefix, redis = os.environ["SEVWATCH_REDIS_PREFIX"], Redis.from_url(os.environ["SEVWATCH_REDIS_URL"])
    app = faust.App(prefix, broker=f"kafka://{os.environ['SEVWATCH_KAFKA_BROKERS']}", web_enabled=False)
    app.conf.topic_disable_leader = True

    @app.agent(app.topic(os.environ["SEVWATCH_KAFKA_TOPICS"], value_serializer="raw"))
    async def triage(stream):
        async for applied, raw in stream.enumerate(1):
            event = EVENT.validate_json(raw)
            stored = await redis.hget(f"{prefix}:tickets", event.ticket_id)
            ticket = json.loads(stored) if stored else {"events": 0, "floor": "P4"}
            ticket["events"] += 1
            if getattr(event, "body", None) and getattr(event, "author", "customer") == "customer":
                text = event.body.lower()
                seen = {name: any(word in text for word in _KEYWORDS.get(name, ())) for name in signals}
                held = evaluate({"order_value": 0} | (event.fields or {}) | seen)
                floors = (rule.severity for rule, holds in zip(rules, held, strict=True) if holds)
                ticket["floor"] = min([ticket["floor"], *floors])
            if event.type == "ticket.classified":
                ticket["underclassified"] = event.severity > ticket["floor"]
            await redis.hset(f"{prefix}:tickets", event.ticket_id, json.dumps(ticket))
            if applied % _REPORT_EVERY == 0 or applied == total:
                await redis.set(f"{prefix}:applied", applied)

    await app.start()
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1])))
