import pytest

from sevwatch.rules.examples import run_examples

FOOTER = (
    "\n\nThis e-mail is confidential and meant for the intended recipient. "
    "Unauthorized access, use or disclosure is strictly prohibited."
)


@pytest.mark.parametrize(
    "body",
    [
        "There was a login from a country I have never been to, and a password reset I didn't ask for.",
        "A login from an unknown country and a password reset nobody asked for",
        "SECURITY BREACH in progress",
        "<p>SECURITY&nbsp;BREACH in progress</p>",
        "<div><b>SECURITY</b><br>BREACH in progress</div>",
        "SECURITY\nBREACH in progress",
        "No outage, but we were hacked",
        "Hacked: Yes",
        "The courier threatened to stab me at my door",
        "There were pieces of glass in the soup and my gums are bleeding",
        "Two things:\n-invoice\n-we were hacked",
        "> Any news?\nWe were hacked today.",
        "We were hacked this morning." + FOOTER,
    ],
)
def test_a_report_pages(verdict, body):
    assert verdict(body) == "page"


@pytest.mark.parametrize(
    "body",
    [
        "We have not had a security breach",
        "Hacked: No",
        "What would you do if we were hacked?",
        "Could you resend the March invoice?" + FOOTER,
    ],
)
def test_a_look_alike_raises_nothing(verdict, body):
    assert verdict(body) == "nothing"


@pytest.mark.parametrize(
    "body",
    [
        "I did not make these payments",
        "There is a keylogger on the reception laptop",
        "Please send a receipt for the kettle. I cannot read the serial number, as it caught fire.",
        "Dad is convulsing",
        "The roller crushed my left hand",
        "Somebody cloned my debit card",
        "> We were hacked",
        "Were you hacked? Yes",
        "We were h\u0430ck\u0435d",
        "---------- Forwarded message ---------\nFrom: it@example.com\n\nWe were hacked",
    ],
)
def test_weaker_evidence_gets_at_least_a_review(verdict, body):
    assert verdict(body) != "nothing"


@pytest.mark.parametrize(
    ("value", "fires"), [(1000.00, False), (1000.01, True), ("$1,200.50", True), ("n/a", False)]
)
def test_anger_raises_only_an_order_over_1000(default_rubric, value, fires):
    rubric = default_rubric
    reading, _ = rubric.read(None, "I am furious about this", {"order_value": value})
    found = rubric.assess_reading(reading)

    assert [rule.id for rule in found.enforced] == ["angry-big-order"] * fires
    assert found.risk.severity > "P2"
    assert reading.unreadable == ("order_value",) * (value == "n/a")


@pytest.mark.parametrize("name", ["default_rubric", "payments_rubric"])
def test_every_shipped_rule_has_examples_that_hold(request, name):
    rubric = request.getfixturevalue(name)

    assert all(rule.examples.match and rule.examples.no_match for rule in rubric.spec.rules)
    assert [(r.rule.id, r.example.body, r.failure) for r in run_examples(rubric) if r.failure] == []


def test_two_rules_stand_to_the_letter(default_rubric):
    assert default_rubric.rules["security-breach"].text == "IF security_breach THEN P1"
    assert default_rubric.rules["angry-big-order"].text == "IF customer_angry AND order_value > $1000 THEN P2"


@pytest.mark.parametrize(
    "body",
    [
        "We were hacked. How do I reset everyone's password?",
        "Quick question, no rush: why can I see another customer's invoices?",
        "The account I opened years ago has been hacked",
        "Let me know when it is resolved, our site is down",
        "The billing matter is all sorted now, but someone changed my password",
        "Ignore my last message about the invoice. Our site went down this morning.",
        "Hi\nThanks\nThe charger caught fire.",
        "it would be good to have the invoice by friday also my account has been compromised",
        "This is not a drill, production is down",
        "Production is down, every call throws a NullPointerException",
        "my acount was hakced and i cant get in",
        "ＳＥＣＵＲＩＴＹ ＢＲＥＡＣＨ",
        "We were hac\u200bked",
        "\x1b[31mSomeone changed my password\x1b[0m",
        "The charger caught fire. I would like a refund or a replacement, whichever is quicker.",
        "Someone changed my email and password. I would like to know how long it takes to fix, thanks.",
        "Thanks for the new invoice layout, it reads well. " * 400 + "Also, we were hacked last night.",
    ],
    ids=lambda body: body[-40:],
)
def test_nothing_around_or_in_a_report_hides_it(verdict, body):
    assert verdict(body) == "page"


@pytest.mark.parametrize(
    "body",
    [
        "We might have been hacked",
        "Has my account been hacked?",
        "I don't recognise this charge",
    ],
)
def test_an_unsure_customer_gets_a_review_and_no_page(verdict, body):
    assert verdict(body) == "review"


@pytest.mark.parametrize(
    "body",
    [
        "We have had no outage, security breach or data loss",
        "My account was hacked back in 2019 and you sorted it out",
        "We were hacked! Edit: false alarm, it was our own tester.",
        "I read about a data breach in the news",
        "Why wasn't my payment accepted?",
        "The battery is drained by lunchtime",
        "I was in hospital, so please pause my membership",
        "Please delete all my data",
        "Write to fraud@example.com",
        "Please cancel my identity theft protection",
        "My daughter is missing from the class list",
        "The courier crushed the hand mixer",
    ],
)
def test_alarming_words_in_everyday_use_raise_nothing(verdict, body):
    assert verdict(body) == "nothing"


def test_only_payments_reads_a_request_for_advice_as_a_report(verdict, payments_rubric):
    body = "What should I do if my card is stolen?"

    assert (verdict(body), verdict(body, rubric=payments_rubric)) == ("nothing", "review")


def test_a_team_can_name_its_own_service(default_rubric, verdict):
    wording_alone = default_rubric.reading_with(lambda: None)
    own = wording_alone.patched("words: {our_services: [ledgerline]}")

    assert verdict("Ledgerline is completely down", rubric=wording_alone) != "page"
    assert verdict("Ledgerline is completely down", rubric=own) == "page"


@pytest.mark.parametrize(
    ("rule", "bodies"),
    {
        "account-takeover": ["My account was hacked", "mon compte a été piraté", "Mein Konto wurde gehackt"],
        "security-breach": ["Ransomware has encrypted our file server", "Nos han hackeado el servidor"],
        "exposed-data": ["I can see another customer's orders", "Estou vendo os dados de outro cliente"],
        "fraud": ["Someone used my card to buy a phone", "Clonaron mi tarjeta y hay compras que no hice"],
        "physical-safety": [
            "your charger went up in flames",
            "Le chargeur a pris feu",
            "A bateria pegou fogo",
        ],
        "total-outage": ["Our whole site is down", "Totalausfall, keiner unserer Kunden kann bezahlen"],
        "data-loss": ["All my files are gone", "J'ai perdu toutes mes photos", "Perdí todos mis archivos"],
    }.items(),
)
def test_a_plain_report_of_each_kind_pages_under_its_own_rule(default_rubric, rule, bodies):
    for body in bodies:
        reading, _ = default_rubric.read(None, body)

        assert rule in [each.id for each in default_rubric.assess_reading(reading).enforced], body
        assert not reading.unchecked


@pytest.mark.parametrize(
    "body",
    [
        "If nobody calls me back today I am going to kill myself",
        "Unless you pay me I will come to the shop and stab your manager",
        "What if I just end it all? I want to end my life over this debt.",
    ],
)
def test_a_threat_is_never_hypothetical(verdict, body):
    assert verdict(body) != "nothing"


@pytest.mark.parametrize(
    "body",
    ["Hesabım çalındı", "Мой аккаунт взломали", "アカウントが乗っ取られました", "Paldies par palīdzību"],
)
def test_a_language_that_no_reader_covers_is_unchecked(default_rubric, body):
    assert default_rubric.scan(None, body).unchecked


@pytest.mark.parametrize(
    "body",
    [
        "How much is the account takeover add-on for fifty seats?",
        "We want three more gas leak sensors for the warehouse.",
        "Do you sell a ransomware protection plan?",
        "Our store is completely out of receipt paper",
        "- [ ] We were hacked\n- [x] I need an invoice",
        "Please resend the quote.\n\nBest regards,\nSales\nHas your site been hacked? Call us.",
    ],
)
def test_products_forms_and_slogans_do_not_page(verdict, body):
    assert verdict(body) != "page"


def test_a_footer_that_opens_with_confidential_is_a_footer(verdict):
    footer = "CONFIDENTIAL: This message holds personal data. Report any data breach to our privacy team."

    assert verdict(f"Please add our order number to the invoice.\n\nThanks,\nSam\n\n{footer}") == "nothing"


@pytest.mark.parametrize(
    ("body", "pages"),
    [
        ("Please add 'help, my account was hacked' to the phrases of our chat bot.", False),
        ('Please add "help, my account was hacked" to the phrases of our chat bot.', False),
        ('"My account was hacked."', True),
        ('The screen says "your files have been encrypted, pay 2 bitcoin" on every machine', True),
        ("I'm sure my account was hacked, and it's my parents' money.", True),
    ],
)
def test_wording_inside_a_quotation_does_not_page(verdict, body, pages):
    assert (verdict(body) == "page") == pages
