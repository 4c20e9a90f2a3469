import json
from collections import Counter

import pytest

JIRA = """\
Summary,Issue key,Issue id,Issue Type,Status,Priority,Resolution,Reporter,Reporter Id,Created,Updated,\
Resolved,Labels,Labels,Description,Custom field (Order Value),Comment,Comment
Login,OPS-7,10481,Bug,Done,Medium,Won't Do,Customer,c1,07/Mar/26 2:05 PM,09/Mar/26 9:00 AM,\
08/Mar/26 12:30 AM,sso,web,"Line one
Line two",1500.0,07/Mar/26 2:30 PM;s1;Looking,07/Mar/26 3:00 PM;c1;We were hacked; help
"""
SERVICENOW = """\
"number","opened_at","short_description","caller_id","priority","severity","state","sys_updated_on",\
"resolved_at","comments"
"INC0010481","2026-03-07 14:05:00","Café printer","Caller 1","2 - High","3 - Low","Closed",\
"2026-03-12 10:00:00","2026-03-08 09:00:00","2026-03-07 16:00:00 - Caller 1 (Additional comments)
It caught fire

2026-03-07 15:30:00 - Resolver 1 (Work notes)
Internal

2026-03-07 15:00:00 - Resolver 1 (Additional comments)
Any smoke?
"
"""
ZENDESK = """\
"Summation column","Id","Requester","Requester id","Subject","Status","Priority","Via","Created at",\
"Updated at","Solved at","Resolution time","Issue type [list]"
"1","481","Customer","9001","Refund","Solved","Normal","Mail","2026-03-07 14:05","2026-03-09 08:00",\
"2026-03-08 09:00","19","Billing"
"1","482","Customer","9001","Hello","Open","-","Mail","2026-03-07 15:00","2026-03-07 15:00","","","-"
"""
FRESHDESK = """\
Ticket ID,Subject,Description,Status,Priority,Source,Agent,Group,Created time,Due by Time,Resolved time,\
Closed time,Last update time,Initial response time,First response time (in hrs)
481,Refund,Charged twice,Closed,Urgent,Email,No Agent,Billing,2026-03-07 14:05:00,2026-03-07 18:05:00,\
2026-03-08 09:00:00,2026-03-10 09:00:00,2026-03-10 09:00:00,2026-03-07 14:20:00,00:15:00
"""


def test_jira_csv(read):
    result = read(JIRA)

    assert result.file.format == "Jira export"
    assert result.story() == [
        "03-07 14:05 classified P3",
        "03-07 14:30 message staff",
        "03-07 15:00 message customer",
        "03-08 00:30 status resolved",
    ]
    opening, _, comment, end = result.events
    assert (opening.ticket_id, opening.body) == ("OPS-7", "Line one\nLine two")
    assert (opening.fields["labels"], opening.fields["order_value"]) == ("sso, web", "1500.0")
    assert (comment.body, end.outcome) == ("We were hacked; help", "no_action")


def test_jira_search_result(read):
    text = {"type": "doc", "content": [{"type": "paragraph", "content": [{"type": "text", "text": "Down"}]}]}
    reporter = {"accountId": "c1", "displayName": "Customer"}
    fields = {
        "summary": "Checkout",
        "issuetype": {"name": "Bug"},
        "description": text,
        "priority": {"id": "1", "name": "Highest"},
        "reporter": reporter,
        "created": "2026-03-07T05:00:00.000-0800",
        "resolutiondate": "2026-03-07T07:00:00.000-0800",
        "comment": {"comments": [{"author": reporter, "created": "2026-03-07T14:00:00Z", "body": "More"}]},
    }

    result = read(json.dumps({"total": 1, "issues": [{"id": "10481", "key": "OPS-7", "fields": fields}]}))

    assert result.story() == [
        "03-07 13:00 classified P1",
        "03-07 14:00 message customer",
        "03-07 15:00 status resolved",
    ]
    assert (result.events[0].ticket_id, result.events[0].body) == ("OPS-7", "Down")


def test_servicenow_list(read):
    result = read(SERVICENOW.encode("cp1252"))

    assert result.file.format == "ServiceNow export"
    assert sorted(result.story()) == [
        "03-07 14:05 classified P2",
        "03-07 15:00 message staff",
        "03-07 16:00 message customer",
        "03-08 09:00 status resolved",
    ]
    assert result.events[0].subject == "Café printer"
    assert result.of("message")[0].body == "It caught fire"


def test_servicenow_labels_and_stored_values(read):
    result = read(
        "Number,Opened,Short description,Priority,State,Updated\nINC1,2026-03-07,x,1,7,2026-03-08\n"
    )

    assert result.story() == ["03-07 00:00 classified P1", "03-08 00:00 status resolved"]


def test_zendesk_csv(read):
    result = read(ZENDESK)

    assert result.file.format == "Zendesk export"
    assert result.story() == [
        "03-07 14:05 classified P3",
        "03-08 09:00 status resolved",
        "03-07 15:00 opened",
    ]
    assert result.events[0].fields["issue_type"] == "Billing"
    assert "rules see only the subject" in result.notes
    assert not result.file.times_escalations


@pytest.mark.parametrize("wrapped", [True, False])
def test_zendesk_json(read, wrapped):
    def comment(hour, author, body, public=True):
        return {
            "author_id": author,
            "body": body,
            "public": public,
            "created_at": f"2026-03-07T{hour}:00:00Z",
        }

    ticket = {
        "id": 481,
        "via": {"channel": "email"},
        "type": "incident",
        "created_at": "2026-03-07T14:00:00Z",
        "updated_at": "2026-03-12T00:00:00Z",
        "subject": "Login",
        "description": "Odd login",
        "priority": "low",
        "status": "closed",
        "requester": {"id": 9001, "name": "Customer"},
        "metric_set": {"solved_at": "2026-03-08T09:00:00Z"},
        "comments": [
            comment(14, 9001, "Odd login"),
            comment(15, 7, "Note", False),
            comment(16, 9001, "Hacked"),
        ],
    }

    result = read(json.dumps({"ticket": ticket} if wrapped else ticket))

    assert result.file.format == "Zendesk export"
    assert result.story() == [
        "03-07 14:00 classified P4",
        "03-07 16:00 message customer",
        "03-08 09:00 status resolved",
    ]


def test_freshdesk_csv(read):
    result = read(FRESHDESK)

    assert result.file.format == "Freshdesk export"
    assert result.story() == [
        "03-07 14:05 classified P1",
        "03-07 14:20 message staff",
        "03-08 09:00 status resolved",
    ]


def test_freshdesk_numbers_run_upwards(read):
    ticket = {"id": 1, "priority": 4, "status": 2, "created_at": "2026-03-07T14:00:00Z"}
    text = {"description": "<b>Hi</b>", "description_text": "Hi", "custom_fields": {"cf_order_value": 12}}

    (event,) = read(json.dumps([ticket | text])).events

    assert (event.severity, event.body, event.fields["order_value"]) == ("P1", "Hi", "12")


@pytest.mark.parametrize(
    "export",
    [
        "Bug ID,Summary,Priority,Status,Opened\n7,Crash,P2,UNCONFIRMED,2026-03-07 14:05:00",
        "ID,Work Item Type,Title,Severity,Created Date\n7,Bug,Crash,2 - High,2026-03-07 14:05",
        "Ticket ID,Ticket name,Priority,Create date\n7,Crash,High,2026-03-07 14:05",
        "Case Number,Subject,Priority,Date/Time Opened\n7,Crash,High,2026-03-07 14:05",
        "#,Tracker,Subject,Priority,Created\n7,Bug,Crash,High,2026-03-07 14:05",
    ],
)
def test_other_trackers_read_as_plain_tables(read, export):
    result = read(export)

    assert result.story() == ["03-07 14:05 classified P2"]
    assert (result.events[0].ticket_id, result.events[0].subject) == ("7", "Crash")


def test_an_export_that_stops_at_the_usual_limit_is_pointed_out(read):
    def export(rows):
        return "Summary,Issue key,Priority\n" + "".join(f"x,OPS-{n},Low\n" for n in range(rows))

    assert "tickets may be missing" in read(export(1000)).notes
    assert "tickets may be missing" not in read(export(999)).notes


def test_the_hadoop_export_reads_whole(read, public_data):
    result = read(public_data / "hadoop-jira" / "hadoop_bugs.csv")

    assert (len(result.rows), result.rejected) == (1291, {})
    calls = result.of("classified")
    assert Counter(call.severity for call in calls) == {"P1": 41, "P2": 45, "P3": 902, "P4": 268 + 35}
    assert max(len(call.body or "") for call in calls) > 70_000


NINE, TEN = "2026-03-16T09:00:00Z", "2026-03-16T10:00:00Z"
API = {
    "Intercom": {
        "type": "conversation.list",
        "conversations": [
            {
                "id": "7",
                "created_at": 1773651600,
                "title": None,
                "priority": "not_priority",
                "custom_attributes": {"AI priority": "P2"},
                "source": {"subject": "Till", "body": "Smoke"},
                "ticket": {"id": "99"},
                "conversation_parts": {
                    "conversation_parts": [
                        {"part_type": kind, "body": body, "created_at": 1773655200, "author": {"type": by}}
                        for kind, body, by in (
                            ("note", "Hm", "admin"),
                            ("assignment", None, "admin"),
                            ("comment", "Fire", "user"),
                        )
                    ]
                },
            }
        ],
    },
    "Freshdesk": [
        {"id": 7, "created_at": NINE, "priority": 3, "subject": "Till", "description_text": "Smoke"}
        | {
            "conversations": [
                {"body_text": "Hm", "private": True, "created_at": TEN},
                {"body": "<p>Fire</p>", "body_text": "Fire", "incoming": True, "created_at": TEN},
            ]
        }
    ],
    "Znuny": {
        "Ticket": [
            {"TicketID": 1, "TicketNumber": "7", "Created": NINE, "PriorityID": 4, "Title": "Till"}
            | {"Body": "Smoke", "Article": [{"Body": "Fire", "SenderType": "customer", "CreateTime": TEN}]}
        ]
    },
    "HubSpot": {
        "results": [
            {
                "id": "7",
                "createdAt": NINE,
                "properties": {"subject": "Till", "content": "Smoke", "hs_ticket_priority": "HIGH"},
            }
        ]
    },
    "GLPI": [{"id": 7, "entities_id": 0, "date": NINE, "priority": 4, "name": "Till", "content": "Smoke"}],
    "GLPI search": {
        "totalcount": 1,
        "data": [{"2": 7, "1": "Till", "3": 4, "12": 1, "15": NINE, "21": "Smoke"}],
    },
}


@pytest.mark.parametrize("name", API)
def test_what_an_api_gives(read, name):
    result = read(json.dumps(API[name]))

    first, *later = result.events
    assert result.file.format == f"{name.split()[0]} export"
    assert result.story()[0] == "03-16 09:00 classified P2"
    assert (first.ticket_id, first.subject, first.body) == ("7", "Till", "Smoke")
    said = [("customer", "Fire")] if "Fire" in str(API[name]) else []
    assert [(event.author, event.body) for event in later] == said


def test_glpi_s_ids_lose_their_spaces(read):
    assert (
        read("ID;Titre;Date d’ouverture;Priorité\n12 034;x;2026-03-16;Basse\n").events[0].ticket_id == "12034"
    )
