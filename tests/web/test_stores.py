"""The pages keep no state of their own, whichever store is behind them."""

from concurrent.futures import ThreadPoolExecutor

import namesakes
from namesakes.api.copying import copy
from namesakes.plugin.server import create_app
from namesakes.web.access import Access
from tests.web.reading import Page


def test_every_page_works_on_a_server(elastic_location, folder, urls, ids):
    copy(folder, elastic_location)
    with namesakes.open(elastic_location) as remote:
        client = create_app(remote, Access()).test_client()
        for url in urls:
            assert elastic_location not in Page(client, url).html.html
        page = Page(client, q="ana ruiz", entity=ids.dentist)
        moved = page.submit(".hit form", "Not this person")
        assert (len(page.hits), len(moved.hits)) == (3, 2)
        assert moved.submit(".notice form", "Undo").hits == page.hits


def test_people_who_correct_at_once_wait_their_turn(client, index, ids):
    def rename(number):
        own = client.application.test_client()
        Page(own, "/entity", id=ids.dentist).submit("form", "Save", label=f"dentist {number}")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(rename, range(8)))
    assert sorted(one.label for one in index.corrections()) == [f"dentist {n}" for n in range(8)]
