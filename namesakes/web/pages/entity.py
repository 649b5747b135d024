"""An entity's page."""

from flask import Response

from namesakes.web.links import Links, SearchLinks
from namesakes.web.pages.results import folded
from namesakes.web.pages.reviews import review_chart
from namesakes.web.parameters import ID, read
from namesakes.web.responses import page
from namesakes.web.site import Site


def entity(site: Site) -> Response:
    profile = site.index.entity(read([ID])["id"])
    id, is_product = profile.entity.id, profile.entity.type == "product"
    result = site.index.search(entity=id, offers=is_product)
    properties: dict[str, list[str]] = {}
    for one in profile.properties:
        properties.setdefault(one.name, []).append(one.value)
    return page(
        site,
        "entity",
        profile=profile,
        entity=profile.entity,
        properties=properties,
        result=result,
        groups=folded(result.hits),
        chart=review_chart(site.index, result, {}),
        search=SearchLinks(Links(site.name), {"entity": [id]}),
    )
