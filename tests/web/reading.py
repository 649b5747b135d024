"""Pages as a reader without JavaScript meets them."""

from urllib.parse import parse_qs, urlsplit

from selectolax.lexbor import LexborHTMLParser


def words(node):
    return " ".join(node.text().split())


class Page:
    def __init__(self, client, url="", status=200, **parameters):
        self.client = client
        response = client.get(url or "/", query_string=parameters or None, follow_redirects=True)
        assert response.status_code == status, response.text
        self.url = response.request.url
        self.html = LexborHTMLParser(response.text)

    def texts(self, selector):
        return [words(node) for node in self.html.css(selector)]

    def text(self, selector="main"):
        return words(self.html.css_first(selector))

    def find(self, selector, text=""):
        found = [node for node in self.html.css(selector) if text.lower() in words(node).lower()]
        assert found, f"no {selector} holds {text!r}: {self.texts(selector)}"
        return found[0]

    def follow(self, selector, text=""):
        return Page(self.client, self.find(selector, text).attributes["href"])

    def submit(self, selector, text="", status=200, **typed):
        form = self.find(selector, text)
        fields = {}
        for field in form.css("input:not([type=checkbox])"):
            fields.setdefault(field.attributes["name"], []).append(field.attrs.get("value") or "")
        action = form.attributes["action"]
        if form.attributes.get("method") != "post":
            return Page(self.client, action, status, **fields | typed)
        response = self.client.post(action, data=fields | typed)
        assert response.status_code == 303, response.text
        return Page(self.client, response.location, status)

    @property
    def hits(self):
        """The IDs of the documents listed."""
        links = [link.attributes["href"] for link in self.html.css(".hit > h3 a")]
        return {parse_qs(urlsplit(link).query)["id"][0] for link in links}
