"""`sevwatch kafka`."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from sevwatch.check.files import ReadOptions, open_events
from sevwatch.cli import dead_letters
from sevwatch.cli.deployment_options import Config, Output, existing_deployment
from sevwatch.cli.file_options import reads_files
from sevwatch.model.errors import UserError
from sevwatch.runtime.deployment import needing_kafka_extra
from sevwatch.runtime.settings import Settings, load_settings

if TYPE_CHECKING:
    from sevwatch.streams.kafka.admin import Admin

command = typer.Typer(
    no_args_is_help=True, help="Set up a cluster's topics, feed it, and see how it keeps up."
)
command.add_typer(dead_letters.command, name="dead-letters")

_MOST_ROWS_NAMED = 20
_UNTIMED = "it has no escalation times, so workers that measure the SLA may report misses that are not real"


@command.command("create")
def create_topics(
    partitions: Annotated[int, typer.Option(min=1, help="Of each input topic: the most workers.")] = 12,
    replicas: Annotated[int | None, typer.Option(min=1, help="3, or as many as there are brokers.")] = None,
    config: Config = None,
) -> None:
    """Create the topics that do not exist yet."""
    with _admin(load_settings(config)) as admin:
        created = admin.create_missing(partitions, replicas)
    print("\n".join(f"created {name}" for name in created) or "every topic exists already")


@command.command("check")
def check_topics(config: Config = None) -> None:
    """Describe the topics and warn of settings that can lose events. Exits 1 if a topic is missing."""
    settings = load_settings(config)
    with _admin(settings) as admin:
        topics = admin.topics()
    for name, topic in topics.items():
        if topic is None:
            print(f"{name}: missing; run sevwatch kafka create")
            continue
        print(f"{name}: partitions {topic.partitions}, replicas {topic.replicas}")
        for risk in topic.risks(settings.keep_tickets) if name in settings.input_topics else ():
            print(f"  warning: {risk}")
    raise typer.Exit(0 if all(topics.values()) else 1)


@command.command("send")
@reads_files
def send_files(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="As for `check`; - is standard input.")
    ],
    options: ReadOptions,
    config: Config = None,
) -> None:
    """Write the events of files to the first input topic. Sending a file again changes nothing."""
    settings = load_settings(config)
    with _admin(settings) as admin:
        admin.create_missing()
    from sevwatch.streams.kafka.producer import Producer
    from sevwatch.streams.kafka.sending import send_rows

    with closing(Producer(settings)) as producer:
        for path in files:
            with open_events(path, options) as file:
                sent = send_rows(producer, settings.input_topics[0], file.rows())
            for note in (*file.notes, *sent.refused[:_MOST_ROWS_NAMED]):
                print(f"{file.name}: {note}", file=sys.stderr)
            if file.times_escalations is False:
                print(f"{file.name}: {_UNTIMED}", file=sys.stderr)
            if sent.refused and not sent.events:
                raise UserError(f"{file.name}: no row could be used")
            print(f"{file.name}: sent {sent.events:,} events; rows rejected: {len(sent.refused):,}")


@command.command("lag")
def show_lag(form: Output = "text", config: Config = None) -> None:
    """Show how much of each partition is still to be applied. It goes by Redis, not by the group."""
    with _admin(load_settings(config)) as admin, existing_deployment(None, config) as deployment:
        from sevwatch.streams.kafka.positions import lag, read_positions

        extents = admin.extents(deployment.settings.input_topics)
        positions = read_positions(deployment.store, list(extents))
        now, settled = deployment.now(), deployment.settled()
        behind = round(max(0.0, deployment.loop.wall() - now), 1) if now else None
    lags = {str(partition): lag(extent, positions.get(partition)) for partition, extent in extents.items()}
    if form == "json":
        print(
            json.dumps({"lag": sum(lags.values()), "seconds": behind, "settled": settled, "partitions": lags})
        )
        return
    width = max(map(len, lags))
    for name, records in (*lags.items(), ("total", sum(lags.values()))):
        print(f"{name:<{width}} {records:>12,}")
    print("No worker has caught up yet." if behind is None else f"All input was last applied {behind} s ago.")
    if not settled:
        print("Alerts are held until the workers catch up.")


@contextmanager
def _admin(settings: Settings) -> Iterator["Admin"]:
    with needing_kafka_extra():
        from sevwatch.streams.kafka.admin import Admin
    with closing(Admin(settings)) as admin:
        yield admin
