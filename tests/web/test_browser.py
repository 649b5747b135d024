"""The pages in real Chromium, served by `namesakes serve`."""

import os
import shutil
from contextlib import contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.web.serving import served

PATIENCE = 60_000  # ms
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "needs chromium on PATH: apt-get install chromium"
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def address(original, tmp_path_factory):
    with served(shutil.copytree(original, tmp_path_factory.mktemp("served") / "index")) as (url, _):
        yield url


@contextmanager
def tab(browser, address, **options):
    """Fails on a script error, a breach of the policy, a dialog or a request to anyone else."""
    faults = []
    with browser.new_context(base_url=address, **options) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
        yield page
    assert faults == []


@pytest.fixture
def page(browser, address):
    with tab(browser, address) as page:
        yield page


@pytest.fixture
def own_page(browser, folder):
    """On a collection that the test may change."""
    with served(folder) as (address, _), tab(browser, address) as page:
        yield page


def press(page, key):
    """A key that leads to another page."""
    with page.expect_navigation():
        page.keyboard.press(key)


@pytest.mark.parametrize("scripts", [True, False])
def test_choosing_a_namesake(browser, address, scripts):
    with tab(browser, address, java_script_enabled=scripts) as page:
        page.goto("/")
        page.locator("[name=q]").fill("ana ruiz")
        press(page, "Enter")
        expect(page.get_by_role("heading", name="Which Ana Ruiz?")).to_be_visible()
        page.locator("a.card", has_text="2 documents").click()
        expect(page.locator(".hit")).to_have_count(2)
        expect(page.locator(".hit h3", has_text="Movistar names its riders")).to_be_visible()
        page.get_by_label("Undo the choice").click()
        expect(page.locator(".hit")).to_have_count(6)


def test_picking_a_suggestion_by_keyboard(page, ids):
    page.goto("/browse")
    page.keyboard.press("/")
    page.keyboard.insert_text("ana r")
    expect(page.get_by_role("option").nth(1)).to_contain_text("Ana Ruiz · dentist")
    assert violations(page) == []
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    press(page, "Enter")
    assert page.url.endswith(f"entity={ids.dentist}")


def test_keys_choose_a_card_and_open_a_hit(page):
    page.goto("/?q=ana+ruiz")
    press(page, "2")
    second = page.locator(".hit h3").nth(1).inner_text()
    for key in "jjkj":
        page.keyboard.press(key)
    press(page, "Enter")
    expect(page.locator("h1")).to_have_text(second)


def test_the_long_tail_narrows_while_one_types(page):
    page.goto("/?q=john+smith")
    expect(page.locator(".card:visible")).to_have_count(3)
    page.get_by_text("6 more").click()
    trade = page.locator(".tail .card .label").last.inner_text().split()[0]
    page.locator("[name=which]").fill(trade)
    expect(page.locator(".tail .card:visible")).to_have_count(1)


def test_filtering_reviews_by_aspect(page):
    page.goto("/?q=lumora")
    expect(page.locator(".hit")).to_have_count(4)
    page.locator("a.bar", has_text="battery").click()
    expect(page.locator(".hit")).to_have_count(2)
    page.locator(".quotes a", has_text="dies within an hour").click()
    expect(page.locator("mark.opinion")).to_contain_text("The battery is terrible")


def test_making_and_undoing_a_correction(own_page, ids):
    own_page.goto(f"/?q=ana+ruiz&entity={ids.dentist}")
    wrong = own_page.locator(".hit", has_text="How to keep your teeth healthy")
    wrong.get_by_role("button", name="Not this person").click()
    expect(own_page.get_by_role("status")).to_be_in_viewport()
    expect(wrong).to_have_count(0)
    assert violations(own_page) == []
    own_page.get_by_role("button", name="Undo").click()
    expect(wrong).to_have_count(1)


def test_merging_several_at_once(own_page, ids):
    own_page.goto(f"/entity?id={ids.smith}")
    own_page.get_by_role("link", name="Same as").first.click()
    for trade in ("pilot", "judge"):
        own_page.locator(".card", has_text=trade).get_by_role("checkbox").check()
    own_page.get_by_role("button", name="Merge").click()
    expect(own_page.locator(".hit")).to_have_count(3)


def test_judging_the_queue_by_key_press(own_page):
    own_page.goto("/corrections/queue")
    for key, said in (("n", "Moved the document"), ("u", "undone")):
        press(own_page, key)
        expect(own_page.get_by_role("status")).to_contain_text(said)


def test_markup_in_a_document_stays_text(page):
    page.goto("/?q=zebra")
    page.locator(".hit h3 a").click()
    expect(page.locator(".text")).to_contain_text("<script>alert(2)</script>")


def violations(page):
    found = Axe().run(page).response["violations"]
    return [
        (one["id"], one["nodes"][0]["html"])
        for one in found
        if one["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_every_page_is_accessible_and_fits_the_screen(browser, address, urls, width, scheme):
    with tab(
        browser, address, viewport={"width": width, "height": 800}, color_scheme=scheme
    ) as page:
        for url in urls:
            page.goto(url)
            assert violations(page) == [], url
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), url
