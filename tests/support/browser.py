"""One headless Chromium for each test file, and the timeline's console served to it."""

import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from sevwatch.web.app import create_app
from sevwatch.web.server import address_of, listen, serving
from tests.support.access import token_for


@pytest.fixture(scope="session")
def app_for():
    """One application, pointed at each deployment in turn, since building it takes longer than most tests."""
    built = []

    def point_at(deployment):
        built[:] = built or [create_app(deployment)]
        built[0].state.deployment = deployment
        return built[0]

    return point_at


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running, which would be in the way of other files' tests."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, timeline, app_for):
    """Opens a page as a person: by name, or with `token=True` by a new token, left in `page.token`.

    Any script error, dialog or breach of the content policy fails the test.
    """
    problems, served = [], []

    def note(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            problems.append(message.text)

    def open_as(name, role, path, token=False, **options):
        if not served:
            served.append(stack.enter_context(listen("127.0.0.1", 0)))
            stack.enter_context(serving(app_for(timeline.deployment), served[0]))
        page = stack.enter_context(browser.new_context(base_url=address_of(served[0]), **options)).new_page()
        page.set_default_timeout(30_000)
        page.on("dialog", lambda dialog: problems.append(dialog.message) or dialog.dismiss())
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", note)
        page.token = token_for(timeline, name, role) if token else ""
        page.request.post("/sign-in", form={"name": name, "role": role, "token": page.token}, max_redirects=0)
        page.goto(path)
        return page

    with ExitStack() as stack:
        yield open_as
    assert problems == []


def press(page, name, then):
    page.get_by_role("button", name=name, exact=True).first.click()
    expect(page.locator("main")).to_contain_text(then)


def press_while_signed_out(page, name):
    page.context.clear_cookies()
    press(page, name, "sign-in has expired")
    page.request.post("/sign-in", form={"token": page.token}, max_redirects=0)
