"""Signing in, and another site's attempts, in a real browser."""

import pytest
from fastapi import FastAPI
from fastapi.responses import HTMLResponse

from sevwatch.store.tables import TICKETS
from sevwatch.web.app import create_app
from sevwatch.web.server import address_of, listen, serving
from tests.support.access import token_for


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


def another_site(url):
    """On another port of the same host, so the browser sends it the session's cookie."""
    site = FastAPI()
    html = f"""<a href="{url}/erasure">Link</a><form method="post" action="{url}/erasure">
        <input name="tickets" value="T-1"><button name="confirmed" value="true">Post</button></form>"""
    site.get("/")(lambda: HTMLResponse(html))
    return site


def test_an_owner_signs_in_and_erases_and_another_site_cannot(timeline, page):
    def erased():
        return TICKETS.get(timeline.deployment.store, "T-1").erased

    token = token_for(timeline.opened(body="Hello"), "o1", "owner")
    with listen("127.0.0.1", 0) as ours, listen("127.0.0.1", 0) as theirs:
        url, elsewhere = address_of(ours), address_of(theirs)
        with serving(create_app(timeline.deployment), ours), serving(another_site(url), theirs):
            page.goto(f"{url}/erasure")
            page.get_by_label("Token").fill(token)
            page.get_by_role("button", name="Sign in").click()
            page.wait_for_url(f"{url}/erasure")

            page.goto(elsewhere)
            page.get_by_role("button").click()
            page.get_by_text("another site").wait_for()
            assert not erased()

            page.goto(elsewhere)
            page.get_by_role("link").click()
            page.get_by_label("Ticket ids").fill("T-1")
            page.get_by_role("button", name="Preview").click()
            page.get_by_role("button", name="Erase for good").click()
            page.get_by_text("files were rewritten").wait_for()
            assert erased()

            page.get_by_role("button", name="Sign out").click()
            page.get_by_text("Signed out").wait_for()
            page.goto(f"{url}/audit-log")
            assert "/sign-in" in page.url
