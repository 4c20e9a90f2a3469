import pytest

from sevwatch.alerts import actions
from tests.support.timeline import TAKEOVER


@pytest.mark.parametrize("filler", ["😀", "👩‍👩‍👧", "<&>", "é "])
def test_a_long_subject_is_cut_safely_and_delivered(alerting, filler):
    alerting.takeover(
        "😀" * 256,
        subject=filler * 5000,
        body=f"{filler * 900} {TAKEOVER}",
        agent_id="<" * 256,
        fields={"account_takeover": True},
    ).deliver()

    [text] = alerting.slack.texts()
    assert "…```" in text
    assert len(alerting.pagerduty.pages) == 1


@pytest.mark.parametrize("words", ["<!channel>", "<script>", "=cmd()", "```<@U1> @here"])
def test_markup_from_an_event_stays_text(alerting, words):
    alerting.takeover(words, subject=words, agent_id=words, url=f"https://desk.example/{words}|x>").deliver()

    [text] = alerting.slack.texts()
    shown = words.replace("<", "&lt;").replace(">", "&gt;").replace("`", "'")
    assert f"*Subject*\n```{shown}```" in text
    assert text.count("<") == text.count(">") == text.count("|") == 1


def test_only_a_web_link_is_shown_and_a_pattern_stands_in_for_none(alerting):
    alerting.restart(ticket_url="https://desk.example/t/{id}").takeover(
        "a/b", url="javascript:alert(1)"
    ).deliver()

    assert "<https://desk.example/t/a%2Fb|a/b>" in alerting.slack.texts()[0]


def test_the_customers_words_are_masked_and_can_be_left_out(alerting):
    words = {"subject": "From jo@mail.example", "body": "Someone changed my password, card 4111111111111111"}
    alerting.takeover("T-1", **words).deliver().restart(alert_text=False).takeover("T-2", **words).deliver()

    first, second = alerting.slack.texts()
    sent = b"".join(request.raw for request in alerting.slack.requests + alerting.pagerduty.requests)
    assert "From [email]" in first
    assert "card [card]" in first
    assert "changed" not in second + str(alerting.pagerduty.events[1])
    assert b"4111" not in sent


def test_a_bot_keeps_one_message_and_tells_changes_in_its_thread(alerting):
    alerting.restart(**alerting.slack.bot_settings()).takeover("T-1").deliver()
    alerting.at("09:21").deliver().at("09:31").deliver().restart()
    alerting.do(actions.acknowledge, "sevwatch:ticket:T-1:1", "dana")
    alerting.wait(5).escalated().wait(5)

    head, *thread = alerting.slack.messages
    assert head["text"] == ":white_check_mark: Resolved: Ticket T-1: filed P3, needs P1"
    assert [(reply["thread_ts"], reply["reply_broadcast"]) for reply in thread] == [
        (head["ts"], loud) for loud in (True, True, False, False)
    ]
    assert "dana is on it" in thread[2]["text"]


def test_a_bot_posts_anew_if_its_message_was_deleted(alerting):
    alerting.restart(**alerting.slack.bot_settings()).takeover("T-1").deliver().slack.messages.clear()

    [message] = alerting.at("09:31").deliver().slack.messages

    assert "deadline missed" in message["text"]
    assert "thread_ts" not in message


@pytest.mark.parametrize(
    "refusal",
    [
        "cannot_reply_to_message",
        "restricted_action_thread_locked",
        "restricted_action_non_threadable_channel",
    ],
)
def test_a_bot_posts_in_the_channel_where_threads_are_refused(alerting, refusal):
    alerting.slack.threads_refused = refusal
    alerting.restart(**alerting.slack.bot_settings()).takeover("T-1").wait(5).escalated().deliver()

    _, news = alerting.slack.messages
    assert news["text"].startswith(":white_check_mark: Resolved")
    assert "thread_ts" not in news
