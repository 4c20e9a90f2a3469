import json
from base64 import b64encode
from email.message import EmailMessage

import pytest

from sevwatch.reading.markup import plain_text

SAID = "The café's till is on fire"
ENCODED = b64encode(SAID.encode()).decode()
PARAGRAPH = {
    "type": "paragraph",
    "content": [{"text": SAID[:6], "type": "text"}, {"type": "text", "text": SAID[6:]}],
}


@pytest.mark.parametrize(
    "arrived",
    [
        ENCODED,
        f"=?utf-8?B?{ENCODED}?=",
        "=?iso-8859-1?Q?The_caf=E9's_ti?= =?iso-8859-1?Q?ll_is_on_fire?=",
        f"Content-Transfer-Encoding: base64\r\n\r\n{ENCODED}\r\n",
        "Content-Type: text/plain;\n charset=latin-1\nContent-Transfer-Encoding: quoted-printable\n\n"
        "The caf=E9's ti=\nll is on fire",
        "The caf=C3=A9's till is on fire",
        "The cafÃ©'s till is on fire",
        "The caf&amp;eacute;&amp;#39;s till is on fire",
        "The caf\\u00e9's till is on fire",
        f"&lt;div&gt;{SAID}&lt;/div&gt;",
        json.dumps({"version": 1, "type": "doc", "content": [PARAGRAPH]}),
        f"<!-- Say what broke -->\n{SAID}",
        f"<html><style><!-- p {{}} --></style><p>{SAID}</p>",
        f"{SAID} !breach.png! !Screen Shot 1.png|thumbnail! [^leak.log] ![hacked](a.png) [cid:image001.png]",
        f"{{color:red}}[{SAID}|https://example.org]{{color}}",
    ],
)
def test_text_is_decoded(arrived):
    assert plain_text(arrived).strip() == SAID


@pytest.mark.parametrize("encoding", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("subtype", ["plain", "html"])
def test_a_whole_mail_gives_its_text_without_its_attachments(encoding, subtype):
    mail = EmailMessage()
    mail.set_content(f"<p>{SAID}</p>" if subtype == "html" else SAID, subtype=subtype, cte=encoding)
    mail.add_attachment(bytes(50_000), maintype="image", subtype="png")

    assert plain_text(mail.as_bytes().decode()).strip() == SAID


@pytest.mark.parametrize(
    "text",
    [
        r"Open C:\new\notes.txt or C:\Program Files\nodejs or \\nas\news",
        "Help! It broke! See photo.png! Now!",
        "a < b and c > d, width=1280 & id=3D",
        "An unclosed <!-- hides nothing",
        "NÃO, São Paulo",
        "My client sends\nContent-Type: text/plain\nand gets an error",
        "Content-Type: application/json\n\nis refused, and the shop is down",
    ],
)
def test_plain_text_stays_as_it_is(text):
    assert plain_text(text) == text


def test_a_literal_backslash_n_is_a_line_break():
    assert plain_text(r"Hi,\r\nsee C:\new\nIt is\ndown") == "Hi,\nsee C:\\new\nIt is\ndown"


def test_a_broken_jira_document_still_gives_its_words():
    assert plain_text('{"type":"doc","content":[{"type":"text","text":"Till on fire"},{"ty') == "Till on fire"
