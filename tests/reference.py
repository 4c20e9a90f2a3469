"""Writes docs/reference.md from the code. `make reference` runs it."""

import importlib
import inspect
import json
import re
import tempfile
from collections import Counter, defaultdict
from datetime import UTC, datetime
from enum import Enum, EnumType
from pathlib import Path
from typing import Literal, get_args, get_origin
from unittest.mock import patch

import typer
from pydantic import BaseModel, SecretStr

from observability.source.alerts import GROUPS
from sevwatch import cli
from sevwatch.cli import file_options
from sevwatch.model import events
from sevwatch.model.time import parse_duration, spell_duration
from sevwatch.refinement.scoring import SCALES
from sevwatch.refinement.taxonomy import FAMILIES, methods_for
from sevwatch.rules.spec import Example, Factor, RubricSpec
from sevwatch.runtime.deployment import open_deployment
from sevwatch.runtime.jobs.trends import watch_trends
from sevwatch.runtime.metrics import quality
from sevwatch.runtime.metrics.gauges import Gauges
from sevwatch.runtime.metrics.scrape import Scraper
from sevwatch.runtime.settings import Settings
from sevwatch.streams.kafka.metrics import cluster_metrics
from sevwatch.web.access import Needs
from sevwatch.web.app import ROUTES

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
TEMPLATE = """\
# Reference

[Settings](#settings) · [Commands](#commands) · [Routes](#routes) · [Metrics](#metrics) · \
[Prometheus alerts](#prometheus-alerts) · [Event fields](#event-fields) · [Rubric keys](#rubric-keys) · \
[Override scores](#override-scores)

`make reference` writes this page from the code, so make changes there.

## Settings

A setting comes from a flag, else from the variable `SEVWATCH_` plus its name in capitals, else from a YAML
file given with `--config` or `SEVWATCH_CONFIG`. An empty variable is unset. Write durations as `30s`, `4h` or
`90d`, and in a variable write a mapping as JSON. An unknown key in the file is an error, and a misspelt
variable is logged. What the monitor decides is set in the [rubric](#rubric-keys), so that it is versioned.

{settings}
## Commands

A command exits with 2 when it cannot run. `sevwatch --version` prints the version, and `--help` explains any
command. CSV is written as UTF-8, and a cell that could be taken for a formula starts with `'`. Only the
console's downloads and `--rejects` have the byte order mark that Excel needs.

{commands}
The file flags are {file_flags}.
A flag that is only named above has this meaning:

{shared_flags}
## Routes

A route takes its fields in the query for `GET`, and otherwise in a JSON body unless they begin with `?`.
A list is paged: while `next` is not null, pass it as `start`.
Apart from a batch of events, a body may be 1 MB, and a reason or a note 4,000 characters.

Searches, backtests, suggestions, reports and verdicts run as jobs. A request waits for the result, unless it
sends `Prefer: respond-async`. After three seconds it then gets 202 with `{{"done": 500, "total": 20000}}`,
and should be repeated until the status changes. A job belongs to the process that was asked, and ends on a
restart or when nobody has asked about it for two minutes. A process runs up to 16, and answers 503 to more.

{routes}
## Metrics

A figure that is not measured is absent, never zero. The five metrics, which have no `sevwatch_` prefix, cover
the rubric's `targets.window_days`. So do the percentages. Beside a rate, `NAME_n` is its sample size, and
`NAME_low` and `NAME_high` are its 95% interval where it has one. Counters and histograms count from the
store's beginning. Those marked † also come as `sevwatch_agent_X` by `agent`, and as `sevwatch_model_X` by
`agent` and `model`, where X is {sliced}.

No metric holds customer text, a ticket's id or a reviewer's name. A replica reuses windowed figures that keep
taking over half a second of CPU for up to five minutes, so replicas may differ for that long.

{metrics}
## Prometheus alerts

The alerts before `SevwatchDown`, the group `sevwatch-triage`, repeat sevwatch's own findings. An alert whose
series vanishes keeps firing until the series is back and healthy. In a rule of your own, prefer
`sevwatch_metric_state` to a comparison with a rate, because it allows for a small sample and follows the
rubric.

{alerts}
## Event fields

Required fields are in bold. `sevwatch schema events` gives the types and lengths.

{events}
## Rubric keys

`sevwatch schema rubric` gives the same as a JSON Schema, for editors. Shares run from 0 to 1.

{rubric}
## Override scores

A review's `annotation` may hold these scores.

{scores}
Its `family` and `secondary_families` say what failed, and set no priority. `methods` are ways to test for it.

{faults}"""

SHARED_FROM = 3
"""A flag that this many commands have is explained once."""
ANY_DESTINATION = {"alertmanager_url": SecretStr("http://127.0.0.1")}
"""Deliveries have series only for a destination. Nothing is sent to it."""
OPEN_LABELS = {"agent", "model", "destination", "version", "topic", "partition", "action", "kind"}
"""Their values are the user's, or too many to list."""


def table(head, rows):
    cells = ([" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows)
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, ["---"] * len(head), *cells))


def code(names):
    return ", ".join(f"`{name}`" for name in names)


def within(annotation):
    yield annotation
    for argument in get_args(annotation):
        yield from within(argument)


def model_in(annotation):
    return next((t for t in within(annotation) if isinstance(t, type) and issubclass(t, BaseModel)), None)


def choices(annotation):
    literal = [choice for t in within(annotation) if get_origin(t) is Literal for choice in get_args(t)]
    return literal or [member.value for t in within(annotation) if isinstance(t, EnumType) for member in t]


def default_of(field):
    if field.is_required():
        return "required"
    default = field.get_default(call_default_factory=True)
    if default is None or default in ("", (), [], {}) or isinstance(default, BaseModel):
        return ""
    rules = (*field.metadata, *within(field.annotation))
    timed = any(getattr(rule, "func", None) is parse_duration for rule in rules)
    if isinstance(default, dict):
        return code(f"{key}: {spell_duration(value) if timed else value}" for key, value in default.items())
    if timed:
        return f"`{spell_duration(default)}`"
    if isinstance(default, float):
        return f"`{default:.3g}`"
    return f"`{json.dumps(default) if isinstance(default, tuple | bool) else default}`"


def settings():
    names = (name for part in Settings.__mro__ for name in vars(part).get("__annotations__", ()))
    fields = [(name, Settings.model_fields[name]) for name in names if name in Settings.model_fields]
    rows = [(f"`{name}`", default_of(field), field.description) for name, field in fields]
    return table(("Setting", "Default", "Meaning"), rows)


def leaves(command, path=()):
    """Each command that can be run, with the words that name it."""
    if not hasattr(command, "commands") or command.invoke_without_command:
        yield " ".join(path), command
    for name, below in getattr(command, "commands", {}).items():
        yield from leaves(below, (*path, name))


def flag(option):
    """How it is written, and what it means."""
    value = option.metavar or "|".join(choices(option.type_descriptor.annotation))
    written = " ".join(filter(None, ("/".join(option.opts + option.secondary_opts), value)))
    default = option.default.value if isinstance(option.default, Enum) else option.default
    meaning = (option.help or "") + (" Required." if option.required else "")
    return f"`{written}`", meaning + (f" Default: `{default}`." if default and option.show_default else "")


def commands():
    found = dict(leaves(typer.main.get_command(cli.build())))
    flags = {
        name: [flag(p) for p in command.params if p.param_type_name == "option" and not p.hidden]
        for name, command in found.items()
    }
    uses = Counter(each for own in flags.values() for each in own)
    shared = {}
    for (written, meaning), n in uses.most_common():
        if n >= SHARED_FROM:
            shared.setdefault(written, meaning)
    file_flags = ", ".join(flag(p)[0] for p in found["check"].params if p.name in file_options.FILE_FLAGS)
    rows = []
    for name, command in sorted(found.items(), key=lambda item: cli.COMMANDS.index(item[0].split()[0])):
        arguments = [p for p in command.params if p.param_type_name == "argument"]
        named = [(re.sub(r"[][]", "", p.metavar or p.name.upper()), p) for p in arguments]
        usage = " ".join((name, *(word if p.required else f"[{word}]" for word, p in named)))
        own = [f"`{word}` {p.help}" for word, p in named if p.help]
        own += [" ".join(each) for each in flags[name] if each not in shared.items()]
        common = ", ".join(each[0] for each in flags[name] if each in shared.items())
        common = common.replace(file_flags, "the file flags")
        rows.append((f"`{usage}`", command.help or "", "<br>".join(filter(None, (*own, common)))))
    return {
        "commands": table(("Command", "Does", "Arguments and flags"), rows),
        "file_flags": file_flags,
        "shared_flags": table(("Flag", "Meaning"), sorted(shared.items())),
    }


def dependants(dependant):
    yield dependant
    for below in dependant.dependencies:
        yield from dependants(below)


def route_row(route):
    (method,) = route.methods
    needs = list(dependants(route.dependant))
    roles = [role for each in needs if isinstance(each.call, Needs) for role in each.call.roles]
    fields = [("" if method == "GET" else "?") + p.alias for each in needs for p in each.query_params]
    for parameter in inspect.signature(route.endpoint).parameters.values():
        if model := model_in(parameter.annotation):
            fields += [field.alias or name for name, field in model.model_fields.items() if name != "root"]
    limits = (p.field_info.metadata for each in needs for p in each.query_params if p.alias == "limit")
    most = "".join(f" (up to {rule.le:,})" for rules in limits for rule in rules if hasattr(rule, "le"))
    path, listed = route.path.replace(":path", ""), code(fields).replace("`limit`", f"`limit`{most}")
    return f"`{method} {path}`", " or ".join(roles), listed, inspect.getdoc(route.endpoint) or ""


def routes():
    found = (
        route for name in ROUTES for route in importlib.import_module(f"sevwatch.web.{name}").router.routes
    )
    public = [route for route in found if re.match(r"/(v1/|metrics$|healthz$|readyz$)", route.path)]
    return table(("Route", "Least role", "Fields", "Does"), map(route_row, public))


def metric_families():
    """The meaning and labels of each, from a scrape in which gauges that have no value count too."""
    found = {}

    def note(name, meaning, labels):
        known = found.setdefault(name, (meaning, defaultdict(dict)))[1]
        for label, value in labels.items():
            known[label][value] = None

    def note_gauge(_, name, meaning, value, /, **labels):
        note(name, meaning, labels)

    def note_rate(_, name, published, metric, /, **labels):
        note(name, published.meaning, labels)

    with (
        tempfile.TemporaryDirectory() as folder,
        open_deployment(Settings.model_construct(data_dir=Path(folder), **ANY_DESTINATION)) as deployment,
        patch.object(Gauges, "set", note_gauge),
        patch.object(quality, "_measure", note_rate),
    ):
        # Some series exist only once an agent has made a call and someone has acted on it.
        about = {"at": datetime.now(UTC), "agent_id": "agent", "model": "model"}
        call = events.TicketClassified(ticket_id="1", severity="P3", **about)
        deployment.intake.submit([call, events.AgentAction(action="fix", **about)])
        watch_trends(deployment.loop, deployment.clock)
        for family in (*Scraper(deployment).collect(), *cluster_metrics(deployment.store)):
            name = family.name + {"counter": "_total", "info": "_info"}.get(family.type, "")
            shape = f" A {family.type}." if family.type in ("histogram", "summary") else ""
            note(name, family.documentation + shape, dict.fromkeys(family._labelnames))
            for sample in family.samples:
                note(name, "", {label: value for label, value in sample.labels.items() if label != "le"})
    return found


def metrics():
    found = metric_families()
    sliced = [name.removeprefix("sevwatch_agent_") for name in found if name.startswith("sevwatch_agent_")]
    sliced = [name for name in sliced if not name.endswith("_n")]
    rows = []
    for name, (meaning, labels) in found.items():
        if re.match(r"sevwatch_(agent|model)_", name) or name.removesuffix("_n") in found.keys() - {name}:
            continue
        listed = (
            f"`{label}`" + ("" if label in OPEN_LABELS else f" ({', '.join(filter(None, values))})")
            for label, values in labels.items()
        )
        short = quality.FIVE[name].sliced_as if name in quality.FIVE else name.removeprefix("sevwatch_")
        rows.append((f"`{name}`" + " †" * (short in sliced), "; ".join(listed), meaning))
    return {"sliced": f"one of {code(sliced)}", "metrics": table(("Metric", "Labels", "Is"), rows)}


def event_fields():
    def described(fields):
        plain, explained = [], []
        for name, field in fields.items():
            written = f"**`{name}`**" if field.is_required() else f"`{name}`"
            if model := model_in(field.annotation):
                written += f" (with {code(model.model_fields)})"
            elif values := choices(field.annotation):
                written += f" ({', '.join(values)})"
            (explained if field.description else plain).append(f"{written} {field.description or ''}".strip())
        return "<br>".join(filter(None, (", ".join(plain), *explained)))

    kinds = get_args(events.Event)
    common = {n: f for n, f in kinds[0].model_fields.items() if all(n in k.model_fields for k in kinds)}
    rows = [("Every type", "", described({name: f for name, f in common.items() if name != "type"}))]
    for kind in kinds:
        own = {name: field for name, field in kind.model_fields.items() if name not in common}
        rows.append((f"`{kind.model_fields['type'].default}`", kind.__doc__, described(own)))
    return table(("`type`", "Means", "Fields"), rows)


def rubric_rows(section, prefix=""):
    for name, field in section.model_fields.items():
        model = model_in(field.annotation)
        values = choices(field.annotation) if get_origin(field.annotation) is not dict else []
        meaning = (field.description or "") + (f" From {code(values)}." if values else "")
        if model in (Factor, Example):
            meaning += f" With {code(model.model_fields)}."
        if meaning or not model:
            yield f"`{prefix}{name}`", default_of(field), meaning
        if model and model not in (Factor, Example):
            many = {dict: ".NAME", tuple: "[]"}.get(get_origin(field.annotation), "")
            yield from rubric_rows(model, f"{prefix}{name}{many}.")


def faults():
    for family, fault in FAMILIES.items():
        methods = (f"`{method}` {name}" for method, name in methods_for([family]).items())
        yield f"`{family}`", fault.what_failed, ", ".join(methods)


def alerts():
    rows = ((f"`Sevwatch{a.name}`", a.severity, a.means, a.do) for group in GROUPS.values() for a in group)
    return table(("Alert", "Severity", "Means", "Do"), dict.fromkeys(rows))


def page():
    return TEMPLATE.format(
        settings=settings(),
        routes=routes(),
        alerts=alerts(),
        events=event_fields(),
        rubric=table(("Key", "Default", "Meaning"), rubric_rows(RubricSpec)),
        scores=table(("Score", *"0123"), ((f"`{key}`", *scale) for key, scale in SCALES.items())),
        faults=table(("Family", "What failed", "Start testing with"), faults()),
        **commands(),
        **metrics(),
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
