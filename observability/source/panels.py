"""The few kinds of panel that the dashboards are made of. None of them draws missing data as a value."""

import json
from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any, NamedTuple

from grafana_foundation_sdk.builders import common, dashboard, prometheus, stat, table, timeseries
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models import common as styles
from grafana_foundation_sdk.models import dashboard as models
from grafana_foundation_sdk.models.prometheus import PromQueryFormat

from observability.source.promql import Job

JOB = Job("$job")
_SOURCE = models.DataSourceRef(type_val="prometheus", uid="${datasource}")
_Setting = models.DynamicConfigValue
_DASHED = _Setting("custom.lineStyle", {"fill": "dash", "dash": [6, 6]})
_STATE_COLOURS = {"on_target": "green", "off_target": "orange", "alert": "red"}

Panel = stat.Panel | table.Panel | timeseries.Panel


class Query(NamedTuple):
    legend: str
    expr: str
    unit: str | None = None
    """Where it is not the panel's."""
    guide: str | None = None
    """The colour of a dashed line that is there for comparison."""


def count(legend: str, expr: str) -> Query:
    return Query(legend, expr, "locale", "text")


def figure(title: str, about: str, unit: str, *queries: Query, width: int = 6) -> Panel:
    """The values now. An instant query, since the last value of a range may be long gone."""
    panel = (
        stat.Panel()
        .graph_mode(styles.BigValueGraphMode.NONE)
        .color_mode(styles.BigValueColorMode.NONE)
        .text_mode(styles.BigValueTextMode.VALUE_AND_NAME)
        .reduce_options(common.ReduceDataOptions().calcs(["last"]))
        .height(5)
    )
    _describe(panel, title, about, unit, width)
    for reference, query in zip(ascii_uppercase, queries, strict=False):
        panel.with_target(_target(reference, query).instant())
        if query.unit:
            panel.override_by_query(reference, [_Setting("unit", query.unit)])
    return panel


def verdicts(title: str, about: str, query: Query) -> Panel:
    panel = figure(title, about, "none", query, width=24)
    assert isinstance(panel, stat.Panel)
    panel.text_mode(styles.BigValueTextMode.NAME).color_mode(styles.BigValueColorMode.VALUE).height(3)
    panel.color_scheme(dashboard.FieldColor().mode(models.FieldColorModeId.FIXED).fixed_color("text"))
    for state, colour in _STATE_COLOURS.items():
        panel.override_by_regexp(f"/.*: {state}$/", [_colour(colour)])
    return panel


def chart(title: str, about: str, unit: str, *queries: Query, width: int = 12) -> Panel:
    panel = (
        timeseries.Panel()
        .span_nulls(False)
        .axis_soft_min(0)
        .legend(common.VizLegendOptions().show_legend(True).placement(styles.LegendPlacement.BOTTOM))
        .tooltip(common.VizTooltipOptions().mode(styles.TooltipDisplayMode.MULTI))
        .height(8)
    )
    _describe(panel, title, about, unit, width)
    for reference, query in zip(ascii_uppercase, queries, strict=False):
        panel.with_target(_target(reference, query).range())
        settings = [_DASHED, _colour(query.guide)] if query.guide else []
        if query.unit:
            settings += [_Setting("unit", query.unit), _Setting("custom.axisPlacement", "right")]
        if settings:
            panel.override_by_query(reference, settings)
    return panel


def listing(title: str, about: str, unit: str, *columns: Query) -> Panel:
    """A row for each set of labels, and a column for each query."""
    panel, names = table.Panel().height(7), {}
    _describe(panel, title, about, unit, 24)
    for reference, query in zip(ascii_uppercase, columns, strict=False):
        panel.with_target(_target(reference, query).instant().format(PromQueryFormat.TABLE))
        names[f"Value #{reference}"] = query.legend
        if query.unit:
            panel.override_by_name(query.legend, [_Setting("unit", query.unit)])
    tidy = {"excludeByName": {"Time": True}, "renameByName": names}
    panel.with_transformation(models.DataTransformerConfig(id_val="merge", options={}))
    return panel.with_transformation(models.DataTransformerConfig(id_val="organize", options=tidy))


def board(name: str, title: str, rows: Mapping[str, Sequence[Panel]]) -> dict[str, Any]:
    built = (
        dashboard.Dashboard(f"sevwatch: {title}")
        .uid(f"sevwatch-{name}")
        .tags(["sevwatch"])
        .refresh("30s")
        .time("now-6h", "now")
        .tooltip(models.DashboardCursorSync.CROSSHAIR)
        .link(
            dashboard.DashboardLink("sevwatch")
            .type(models.DashboardLinkType.DASHBOARDS)
            .tags(["sevwatch"])
            .include_vars(True)
            .keep_time(True)
        )
        .with_variable(dashboard.DatasourceVariable("datasource").label("Data source").type("prometheus"))
        .with_variable(
            dashboard.QueryVariable("job")
            .label("Deployment")
            .datasource(_SOURCE)
            .query("label_values(sevwatch_store_up, job)")
            .refresh(models.VariableRefresh.ON_TIME_RANGE_CHANGED)
        )
        .annotation(
            dashboard.AnnotationQuery()
            .name("Agent actions")
            .datasource(_SOURCE)
            .icon_color("purple")
            .expr(f"{JOB.gauge('sevwatch_action_timestamp_seconds', 'agent', 'action')} * 1000")
        )
    )
    for heading, panels in rows.items():
        built.with_row(dashboard.Row(heading))
        for panel in panels:
            built.with_panel(panel)
    data: dict[str, Any] = json.loads(JSONEncoder().encode(built.build()))
    # The SDK has no fields for what only a Prometheus annotation takes.
    data["annotations"]["list"][0] |= {
        "useValueForTime": True,
        "titleFormat": "{{action}}",
        "textFormat": "{{agent}}",
    }
    for variable in data["templating"]["list"]:
        del variable["id"]
    for number, placed in enumerate(data["panels"], 1):
        placed["id"] = number
    return data


def _describe(panel: Panel, title: str, about: str, unit: str, width: int) -> None:
    panel.title(title).description(about).unit(unit).span(width).datasource(_SOURCE).no_value("No data")


def _target(reference: str, query: Query) -> prometheus.Dataquery:
    return prometheus.Dataquery().ref_id(reference).expr(query.expr).legend_format(query.legend)


def _colour(name: str) -> models.DynamicConfigValue:
    return _Setting("color", {"mode": "fixed", "fixedColor": name})
