import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sevwatch.reading.layout import lay_out

ASK = "Could you send last month's receipt?\n\n"
MAIL = "From: it@example.org\nDate: 4 May\nTo: desk@example.org\nSubject: Server\n\nWe were hacked."


def voices_of(body, subject=None):
    return {voice for text, voice in lay_out(subject, body).passages if "hacked" in text.lower()}


@pytest.mark.parametrize(
    "body",
    [
        MAIL,
        "New submission from the contact page\n" + MAIL,
        "Nouveau message vocal\nDe : 0102\nDate : 4 mai\nObjet : Aide\n\nWe were hacked.",
        "Lead 12\nFrom: Ann\nPhone: 0102\nDate: 4 May\nMessage: We were hacked.",
        "From: ann@example.org\nSubject: We were hacked\nDate: 4 May",
        "> Is all well?\nWe were hacked\n> Anything else?\nNo",
        "- [ ] Billing\n- [X] We were hacked",
        "☐ Billing ☒ We were hacked ☐ Other",
        "Hacked: ☒ Yes ☐ No",
        "|Hacked|Yes|\n|Outage|No|",
        "|Problem|We were hacked|\n|Outage|No|",
        "| Outage | Hacked |\n|---|---|\n| No | Yes |",
        "### Outage\n\nNo\n\n### Hacked\n\nYes",
        "We were hacked. Did anybody call? No.",
        "We were hacked\nDid anybody call?\nNo",
        "Hacked: no idea how",
        "We were hacked, backups: none",
        "We were hacked and the reply from you so far: none",
        "This message is confidential. Shop hacked at noon.",
        "This email is confidential because we were hacked.",
        ASK + "Shop hacked. Had to call 911.",
        ASK + "Beware, shop hacked.",
        ASK + "Got a security warning. Shop hacked.",
        "Message: We were hacked\nContent-Type: text/plain\n\nCall us",
        "On 3 May we were hacked.\nOn 2 May, Ann wrote:\n> Hello",
        ASK + "Cheers\nshop hacked, all tills off",
        ASK + "Thanks\nSHOP HACKED",
        ASK + "Regards,\nAnn Lee\nPS the shop got hacked",
        ASK + "Regards,\nAnn Lee\nOur shop has been hacked",
        ASK + "---\nYour app got hacked",
        "A stray ``` mark.\nWe were hacked",
    ],
)
def test_the_customers_words_are_their_own(body):
    assert voices_of(body) == {"own"}


@pytest.mark.parametrize(
    "body",
    [
        ASK + MAIL,
        MAIL.replace("Date", "Sent"),
        MAIL.replace("Server", "RE: Server"),
        "Thanks, the website works.\n\n" + MAIL,
        "Moved to the new platform.\n\n" + MAIL,
        "I filled in the form.\n\n" + MAIL,
        ASK + "Von: IT\nGesendet: Montag\nAn: Ann\nBetreff: Server\n\nWe were hacked.",
        ASK + "*De :* IT\n*Envoyé :* lundi\n\nWe were hacked.",
        ASK + "---------- Mensaje reenviado ---------\nWe were hacked.",
        ASK + "Begin forwarded message:\nWe were hacked.",
        ASK + "Em 4 de maio, Ann <ann@example.org>\nescreveu:\nWe were hacked.",
        ASK + "Le 4 mai, Ann a écrit :\n> We were hacked.",
        ASK + "{quote}\nWe were hacked.\n{quote}",
        "<p>Look</p><blockquote>We were hacked</blockquote>",
        "Fine.\\n\\nOn 4 May, Ann wrote:\\n> We were hacked.",
    ],
)
def test_quotes_and_forwards_are_kept_as_quoted(body):
    assert voices_of(body) == {"quoted"}


def test_the_subject_of_a_reply_and_the_headers_under_it_are_quoted():
    assert voices_of(MAIL, "AW: We were hacked") == {"quoted"}
    assert lay_out("Help. Now", "Please").subject_sentences == 2


@pytest.mark.parametrize("body", ["Log:\n```\nhacked\n```", "{code}hacked{code}", "[ERROR] hacked"])
def test_code_and_logs_are_pasted(body):
    assert voices_of(body) == {"pasted"}


@pytest.mark.parametrize(
    "ending",
    [
        "Best regards,\nAnn Lee\nHacked Site Repair Lead",
        "Cordialement,\nAnn Lee\nWe repair hacked sites",
        "--\nHacked? Call us today.",
        "Ann Lee\nSales Lead\nwww.example.org\nFirst aid for hacked shops",
        "Mailboxes get hacked every day. We will never change our bank details by email.",
        "If you are not the intended recipient, delete it. Any hacked copy must be reported.",
    ],
)
def test_what_may_be_a_signature_or_footer_is_unsure(ending):
    assert voices_of(ASK + ending) == {"unsure"}


@pytest.mark.parametrize(
    "body",
    [
        "* [ ] We were hacked. Badly.",
        "( ) Hacked\n(x) Billing",
        "☒ Billing ☐ Hacked",
        "Hacked: ☐ Yes ☒ No",
        "Hacked? ☐ Yes ☒ No",
        '<label><input type="checkbox"> Hacked</label><br><input type="checkbox" checked> Billing',
        "Were you hacked? No.",
        "Outage: No, Hacked: No, Topic: billing",
        "**Were you hacked?**\nNein",
        "Hacked\tNon",
        "<table><tr><td><p>Hacked</p></td><td><p>Não</p></td></tr></table>",
        "||Outage||Hacked||\n|No|No|",
        ASK + "This email is confidential, hacked or not. If you received this in error, delete it.",
    ],
)
def test_what_a_form_or_a_lawyer_wrote_is_boilerplate(body):
    assert voices_of(body) == {"boilerplate"}


@pytest.mark.parametrize("filler", ["The report looks fine. " * 40_000, "word " * 9000, "A line\n" * 600])
def test_a_long_message_keeps_both_ends_and_says_that_it_was_cut(filler):
    message = lay_out("Help", f"It starts here.\n{filler}\nIt ends here.")

    assert message.cut
    assert message.passages[1].text == "It starts here."
    assert message.passages[-1].text.endswith("It ends here.")
    assert len(message.passages) <= 400
    assert sum(len(text) for text, _ in message.passages) <= 40_000


@pytest.mark.parametrize(
    "bulk",
    [
        "> An old line of the thread.\n" * 9000,
        "[INFO] the job ran\n" * 9000,
        "<style>" + "p { color: red }\n" * 20_000 + "</style>",
        '<img src="data:image/png;base64,' + "QUJD" * 100_000 + '">',
    ],
    ids=["quote", "log", "style", "image"],
)
def test_bulk_does_not_crowd_out_the_customer(bulk):
    message = lay_out(None, f"{bulk}\nWe were hacked.\n{bulk}")

    assert ("We were hacked.", "own") in message.passages
    assert not message.cut


LINES = "\n~\n\n~\r~> ~No~Hacked? ~|~[ ] ~☒ ~```~{quote}~Regards,\n~From: a\n~â€~\ud800~\x00~\ue000"
MARKUP = '<p>~<td>~<!--~-->~<style>~&#60;p&#62;~&#9999999;~\\n~\\u12~{"type":"doc","content":[~{"text":1}~]}'
MIME = "=0D=0A~=?x?B?A?=~=?utf-8?q?=FF?=~\n--b\n~Content-Type: text/plain; charset=~hex~utf-16~Subject: "
PIECES = f"{LINES}~{MARKUP}~{MIME}~Content-Transfer-Encoding: base64\n".split("~")
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=20).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.none() | TEXTS, st.none() | TEXTS)
def test_any_input_is_laid_out(subject, body):
    message = lay_out(subject, body)

    assert message.subject_sentences <= len(message.passages) <= 400
    assert all(0 < len(text) <= 1000 for text, _ in message.passages)
