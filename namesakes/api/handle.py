"""What every part of the Python API builds on."""

from namesakes.store.protocol import Store


class Handle:
    """An open store."""

    def __init__(self, store: Store) -> None:
        self.store = store
