"""The override report as one HTML page that loads nothing and runs nothing."""

from base64 import b64encode
from hashlib import sha256

from markupsafe import Markup

from sevwatch.refinement.report import OverrideReport
from sevwatch.refinement.taxonomy import FAMILIES
from sevwatch.web.console.rendering import STATIC, TEMPLATES


def render_overrides(report: OverrideReport) -> str:
    style = (STATIC / "console.css").read_text(encoding="utf-8")
    return TEMPLATES.get_template("refinement/standalone.html").render(
        report=report,
        families=FAMILIES,
        style=Markup(style),
        style_hash=b64encode(sha256(style.encode()).digest()).decode(),
    )
