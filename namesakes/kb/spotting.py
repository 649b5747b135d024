"""Rules out nearly every run of words that is no alias, without asking the database."""

from collections.abc import Iterable, Iterator, Sequence
from zlib import crc32

# A run's CRC picks one byte. Its low half says "may be an alias" and its high half "may begin a
# longer one"; in each, the CRC's top two bits pick the bit.
_BYTES_A_KEY = 16
_MOST_BYTES = 1 << 28
_LONGER = 4


def make_filter(keys: Iterable[str], count: int) -> bytearray:
    table = bytearray(min(_MOST_BYTES, 1 << (_BYTES_A_KEY * count).bit_length()))
    mask = len(table) - 1
    for key in keys:
        data = key.encode()
        crc = crc32(data)
        table[crc & mask] |= 1 << (crc >> 30)
        while data := data.rpartition(b" ")[0]:
            crc = crc32(data)
            table[crc & mask] |= 1 << (crc >> 30) + _LONGER
    return table


def likely_runs(table: memoryview, words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Every run of words that is a key, and about one in fifty of the others tried."""
    mask = len(table) - 1
    encoded = [word.encode() for word in words]
    for first, crc in enumerate(map(crc32, encoded)):
        last = first + 1
        while flags := table[crc & mask] >> (crc >> 30):
            if flags & 1:
                yield first, last
            if not flags >> _LONGER & 1 or last == len(encoded):
                break
            crc = crc32(b" " + encoded[last], crc)
            last += 1
