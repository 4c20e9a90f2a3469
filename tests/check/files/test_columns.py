import json

import pytest

from sevwatch.model.errors import UserError

TICKET = {"id": 1, "created_at": "2026-03-16T09:00:00Z", "priority": "low"}
JIRA = {"key": "A-1", "self": "x", "fields": {"summary": "Till", "priority": {"name": "Low"}}}


@pytest.mark.parametrize("title", ["dv_priority", "priority.display_value", "u_priority", "Case priority"])
def test_servicenow_s_severity_is_never_the_priority(read, title):
    result = read(f"number,short_description,severity,{title}\nINC1,Till,3 - Low,1 - Critical\n")

    assert result.events[0].severity == "P1"


def test_servicenow_without_a_priority_is_refused(read):
    with pytest.raises(UserError, match="in ServiceNow, 'Severity' is not it"):
        read("Number,Short description,Severity,Priority reason\nINC1,Till,3 - Low,x\n")


@pytest.mark.parametrize("other", ["Priority band\n1,P3,Gold", "priority\n1,P3,"])
def test_a_severity_read_beside_something_like_a_priority_is_said(read, other):
    assert "'severity' was taken as the priority" in read(f"id,severity,{other}\n").notes


@pytest.mark.parametrize(
    ("titles", "cells", "body"),
    [
        ("Description,Description", ",Smoke", "Smoke"),
        ("Description,Description", "Smoke,Fire", "Smoke\n\nFire"),
        ("Description,Description.1,Description (3)", "Smoke,Smoke,Fire", "Smoke\n\nFire"),
        ("Description,Message", ",Smoke", "Smoke"),
        ("Description,Custom field (Description)", ",Smoke", "Smoke"),
    ],
)
def test_text_is_read_from_whichever_of_its_columns_holds_it(read, titles, cells, body):
    assert read(f"id,priority,{titles}\n1,P3,{cells}\n").events[0].body == body


def test_a_second_kind_of_text_column_is_pointed_out(read):
    notes = read("id,priority,description,message\n1,P3,Smoke,Fire\n").notes

    assert "'message' was read as text only where 'description' is empty" in notes


def test_a_repeated_column_is_read_where_it_is_filled(read):
    result = read("id,id,priority,priority,created,created\n,7,,P2,,2026-03-16\n")

    assert (result.story(), result.events[0].ticket_id) == (["03-16 00:00 classified P2"], "7")


@pytest.mark.parametrize(
    "export",
    [
        "Summary,Issue key,Priority,Labels,Labels,Custom field (Organizations),Custom field (Plan Tier)\n"
        "Till,A-1,Low,vip,eu,Acme,Gold",
        "Resumen,Clave de incidencia,Prioridad,Etiquetas,Etiquetas,Empresa,Campo personalizado (Plan tier)\n"
        "Till,A-1,Baja,vip,eu,Acme,Gold",
        "Id,Via,Subject,Priority,Tags,Organization,Plan tier [list]\n1,Mail,Till,Low,vip eu,Acme,Gold",
        "Record ID,Ticket name,Priority,Tags,Associated Company,Plan tier\n1,Till,Low,vip;eu,Acme,Gold",
        "id,priority,tags,company,planTier\n1,Low,\"['vip', 'eu']\",Acme,Gold",
        {
            "tickets": [
                TICKET
                | {"tags": ["vip", "eu"], "organization_id": 5, "custom_fields": [{"id": 9, "value": "Gold"}]}
            ],
            "organizations": [{"id": 5, "name": "Acme"}],
            "ticket_fields": [{"id": 9, "title": "Plan tier"}],
        },
        {
            "issues": [
                JIRA
                | {
                    "fields": JIRA["fields"]
                    | {
                        "labels": ["vip", "eu"],
                        "customfield_1": [{"id": "3", "name": "Acme"}],
                        "customfield_2": {"value": "Gold"},
                    }
                }
            ],
            "names": {"customfield_1": "Organizations", "customfield_2": "Plan Tier", "priority": "Priority"},
        },
        TICKET
        | {
            "tags": {"type": "tag.list", "tags": [{"id": "1", "name": "vip"}, {"id": "2", "name": "eu"}]},
            "company": {"id": "5", "name": "Acme"},
            "custom_attributes": {"Plan Tier": "Gold", "name": "x"},
        },
        TICKET
        | {"tags": ["vip", "eu"], "company": "Acme", "DynamicField": [{"Name": "PlanTier", "Value": "Gold"}]},
    ],
)
def test_tags_the_organisation_and_custom_fields_have_one_name_in_every_export(read, export):
    fields = read(export if isinstance(export, str) else json.dumps(export, indent=1)).events[0].fields

    assert (fields["tags"], fields["organization"], fields["plan_tier"]) == (["vip", "eu"], "Acme", "Gold")


@pytest.mark.parametrize(
    ("export", "tags"),
    [
        (json.dumps(TICKET | {"tags": ["not vip"]}), ["not vip"]),
        ("Record ID,Ticket name,Priority,Tags\n1,Till,Low,not vip", ["not vip"]),
        ("id,priority,tags\n1,Low,key account", ["key account", "key", "account"]),
    ],
)
def test_spaces_part_tags_only_where_they_can(read, export, tags):
    assert read(export).events[0].fields["tags"] == tags


def test_a_custom_field_can_hold_the_agent_s_call(read):
    header = "Summary,Issue key,Priority,Custom field (AI Priority)\n"

    assert [event.severity for event in read(f"{header}x,A-1,Highest,P3\n").events] == ["P3", "P1"]
    assert [event.severity for event in read(f"{header}x,A-1,Highest,\n").events] == ["P1"]
