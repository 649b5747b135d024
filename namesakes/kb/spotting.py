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


def _flags(table: memoryview, crc: int) -> int:
    return table[crc & len(table) - 1] >> (crc >> 30)


def may_be_key(table: memoryview, key: str) -> bool:
    return bool(_flags(table, crc32(key.encode())) & 1)


def may_open(table: memoryview, word: str) -> bool:
    return bool(_flags(table, crc32(word.encode())) & (1 | 1 << _LONGER))


def likely_keys(table: memoryview, tokens: Iterable[Sequence[str]]) -> Iterator[tuple[int, str]]:
    """Every key that the tokens start with, and about one in fifty of the others tried."""
    key = ""
    for length, words in enumerate(tokens, 1):
        if words:
            key = " ".join((key, *words) if key else words)
            flags = _flags(table, crc32(key.encode()))
            if flags & 1:
                yield length, key
            if not flags >> _LONGER & 1:
                return


def likely_runs(table: memoryview, words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The same from every word of a text, as the first word and the one after the last."""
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
