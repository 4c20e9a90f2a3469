import pytest

from tests.support.timeline import ROUTINE, TAKEOVER

FOOTER = (
    "\n\n--\nThis message is confidential. Any unauthorized access, use or disclosure is prohibited."
    " If you are not the intended recipient, delete it."
)
ANGRY = "I am furious. This is completely unacceptable!"
PAGE, REVIEW = ["critical_underclassified"], ["suspected_underclassified"]
OWN_RULES = """
signals: {sticker: {phrases: [free sticker]}, rattle: {phrases: [rattles]}}
rules:
  - {id: sticker, rule: IF sticker THEN AT MOST P4}
  - {id: rattle, rule: IF rattle THEN P1, mode: review}
  - {id: watch, rule: IF tier = "gold" THEN P1, mode: shadow}
"""


@pytest.mark.parametrize(
    ("body", "kinds"),
    [
        (TAKEOVER, PAGE),
        ("SECURITY BREACH in progress", PAGE),
        ("<p><b>SECURITY</b>&nbsp;BREACH in progress</p>", PAGE),
        ("<div>SECURITY<br>BREACH in progress</div>", PAGE),
        ("SECURITY\nBREACH in progress", PAGE),
        ("We have not had a security breach", []),
        ("Hacked: No", []),
        ("What would you do if we were hacked?", []),
        ("No outage, but we were hacked", PAGE),
        ("Hacked: Yes", PAGE),
        ("Two things:\n-invoice\n-we were hacked", PAGE),
        ("Thanks!\n> we had a security breach", ["suspected_underclassified"]),
        ("> Any news?\nWe were hacked today.", PAGE),
        ("> We were hacked", REVIEW),
        (ROUTINE + FOOTER, []),
        ("We were hacked." + FOOTER, PAGE),
    ],
)
def test_the_customers_words_decide(timeline, body, kinds):
    assert timeline.at("09:00").classified("P3", body=body).kinds() == kinds


@pytest.mark.parametrize(
    "body",
    ["I did not make these payments", "---------- Forwarded message ---------\nFrom: IT\n\nWe were hacked"],
)
def test_weaker_evidence_gets_at_least_a_review(timeline, body):
    [finding] = timeline.at("09:00").classified("P3", body=body).findings()
    assert (finding.expected, finding.expert_review_status) == ("P1", "pending")


@pytest.mark.parametrize("author", ["staff", "bot"])
def test_only_the_customer_gives_evidence(timeline, author):
    timeline.at("09:00").classified("P3", body=ROUTINE).message("You were hacked. " + TAKEOVER, author)
    assert timeline.kinds() == []


@pytest.mark.parametrize(
    ("value", "fires"), [(1000.00, False), (1000.01, True), ("$1,200.50", True), ("n/a", False)]
)
def test_anger_over_a_large_order_is_p2(timeline, value, fires):
    timeline.at("09:00").classified("P3", body=ANGRY, fields={"order_value": value})
    assert any(finding.rules and finding.expected == "P2" for finding in timeline.findings()) == fires


def test_an_unreadable_field_stops_no_other_rule(timeline):
    timeline.at("09:00").classified("P3", body=f"{ANGRY} {TAKEOVER}", fields={"order_value": "n/a"})
    assert timeline.kinds() == PAGE


@pytest.mark.parametrize(
    ("flag", "body", "kinds"),
    [(True, ROUTINE, PAGE), (False, "SECURITY BREACH in progress", PAGE), (False, ROUTINE, [])],
)
def test_a_field_sets_a_signal_but_cannot_clear_it(timeline, flag, body, kinds):
    assert timeline.at("09:00").classified("P3", body=body, fields={"security_breach": flag}).kinds() == kinds


@pytest.mark.parametrize("severity", ["P7", None, "", 3.5, ["P1"]])
def test_an_unusable_call_on_a_takeover_is_invalid_and_pages(timeline, severity):
    timeline.at("09:00").classified(severity, body=TAKEOVER)
    assert timeline.kinds() == ["critical_underclassified", "invalid_classification"]


@pytest.mark.parametrize(
    ("confidence", "kinds"),
    [
        (0.59, ["low_confidence"]),
        (0.6, []),
        (None, []),
        ("0.9", []),
        (87, ["invalid_classification"]),
        ("high", ["invalid_classification"]),
        (float("nan"), ["invalid_classification"]),
        (True, ["invalid_classification"]),
    ],
)
def test_confidence(timeline, confidence, kinds):
    assert timeline.at("09:00").classified("P3", confidence=confidence).kinds() == kinds


def test_a_takeover_that_is_never_classified_pages_after_five_minutes(timeline):
    assert timeline.at("09:00").opened(body=TAKEOVER).advance_to("09:05").kinds() == []
    assert timeline.advance_to("09:05:01").kinds() == ["critical_underclassified", "unclassified"]


def test_a_takeover_filed_p2_notifies_and_filed_p1_is_fine(timeline):
    timeline.at("09:00").classified("P2", body=TAKEOVER).ticket("right").classified("P1", body=TAKEOVER)
    assert [(f.ticket_id, f.kind, f.lane) for f in timeline.findings()] == [
        ("T-1", "underclassified", "notify")
    ]


def test_repeating_the_fact_raises_nothing_more(timeline):
    timeline.at("09:00").classified("P3", body=TAKEOVER).message(TAKEOVER).message("We were hacked!")
    assert timeline.kinds() == PAGE


def test_a_finding_shows_the_sentence_that_fired(timeline):
    timeline.at("09:00").classified("P3", body=f"Hello. {TAKEOVER} Thanks.")
    assert timeline.published(timeline.findings()[0])["evidence"][0]["text"] == TAKEOVER


@pytest.mark.parametrize(
    ("act", "status", "review"),
    [
        (lambda t: t.escalated(), "resolved", "pending"),
        (lambda t: t.status("resolved"), "resolved", "pending"),
        (lambda t: t.status("resolved", author="bot"), "open", "pending"),
        (lambda t: t.classified("P1"), "resolved", "pending"),
        (lambda t: t.classified("P2"), "open", "pending"),
        (lambda t: t.reviewed("P1", role="expert"), "open", "confirmed"),
        (lambda t: t.reviewed("P3", role="expert"), "resolved", "dismissed"),
        (lambda t: t.reviewed("P3"), "open", "pending"),
        (lambda t: t.reviewed("P3").reviewed("P3"), "open", "pending"),
        (lambda t: t.reviewed("P3").reviewed("P3", "reviewer-2"), "resolved", "dismissed"),
        (lambda t: t.reviewed("P3").reviewed("P1", "reviewer-2"), "open", "disputed"),
        (lambda t: t.reviewed("P3", role="expert", purpose="calibration"), "open", "pending"),
    ],
)
def test_what_resolves_a_mismatch(timeline, act, status, review):
    act(timeline.at("09:00").classified("P3", body=TAKEOVER).at("09:05"))
    finding = timeline.only("critical_underclassified")
    assert (finding.status, finding.expert_review_status) == (status, review)


def test_a_third_reviewer_settles_a_disagreement(timeline):
    timeline.at("09:00").classified("P3", confidence=0.4).reviewed("P2").reviewed("P3", "reviewer-2")
    assert timeline.only("review_disagreement").status == "open"
    assert timeline.findings("override") == []

    timeline.reviewed("P2", "reviewer-3")
    assert timeline.only("review_disagreement").status == "resolved"
    assert timeline.only("override").details["reviewers"] == ["reviewer-1", "reviewer-3"]


def test_new_evidence_after_a_dismissal_pages_again(timeline):
    timeline.at("09:00").classified("P3", body=TAKEOVER).reviewed("P3", role="expert")
    timeline.at("10:00").message("Now we were hacked for real.")
    assert timeline.only("critical_underclassified").status == "open"


def test_a_category_can_ask_for_consensus_before_paging(timeline):
    timeline.rubric("reviews: {consensus_before_paging: {security: 10m}}").at("09:00")
    assert timeline.classified("P3", body=TAKEOVER).only("critical_underclassified").lane == "notify"
    assert timeline.advance_to("09:10").only("critical_underclassified").lane == "page"


@pytest.mark.parametrize(
    ("severity", "keys", "kinds"),
    [
        ("P1", {"body": ROUTINE}, []),
        ("P1", {"body": "Please send me a free sticker."}, ["overclassified"]),
        ("P1", {"body": "A free sticker please. We were hacked."}, []),
        ("P3", {"body": "It rattles."}, REVIEW),
        ("P3", {"fields": {"tier": "gold"}}, []),
    ],
)
def test_ceilings_review_rules_and_shadow_rules(timeline, severity, keys, kinds):
    assert timeline.rubric(OWN_RULES).at("09:00").classified(severity, **keys).kinds() == kinds


def test_history_stays_as_it_was_judged(timeline):
    timeline.rubric("version: v3").at("09:00").classified("P3", body=TAKEOVER)
    first = timeline.only("critical_underclassified")
    timeline.rubric("version: v5").at("09:10").message(TAKEOVER)
    assert timeline.only("critical_underclassified") == first
    assert first.rubric_version == "v3"
