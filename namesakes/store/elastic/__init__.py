"""An index on Elasticsearch or OpenSearch. One index of the server holds all of it."""

from namesakes.store.elastic.address import Address
from namesakes.store.elastic.client import Client
from namesakes.store.elastic.store import ElasticStore


def open_elastic(url: str | Address, create: bool = False) -> ElasticStore:
    client = Client(Address.parse(url) if isinstance(url, str) else url)
    try:
        return ElasticStore(client, create)
    except BaseException:
        client.close()
        raise
