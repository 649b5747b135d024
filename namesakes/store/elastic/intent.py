"""A change, noted on the server before it is applied, so that the next writer can finish it."""

import zlib
from collections import defaultdict
from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from namesakes.store.elastic.items import Items, every
from namesakes.store.elastic.layout import unpacked
from namesakes.store.embedded.database import decode_record, encode, encode_record
from namesakes.store.protocol import Change

_decode = msgspec.msgpack.Decoder(tuple[list[bytes], Change]).decode


def parts_of(change: Change, number: int, size: int) -> dict[str, bytes]:
    """By ID. Each ID says how many there are, so a note that was cut short shows as one."""
    whole = encode((list(map(encode_record, change.records)), replace(change, records=[])))
    whole = zlib.compress(whole, 1)
    starts = range(0, len(whole), size)
    return {
        f"{number:020}/{at:08}/{len(starts)}": whole[start : start + size]
        for at, start in enumerate(starts)
    }


def leftovers(items: Items) -> Iterator[tuple[list[str], Change | None]]:
    """Each note's IDs and its change. Without all its parts, it was never begun or is done."""
    notes: dict[str, dict[str, bytes]] = defaultdict(dict)
    for hit in items.walk(every("intent"), 4):
        id = hit["sort"][0]
        notes[id.partition("/")[0]][id] = unpacked(hit)
    for parts in notes.values():
        ids = list(parts)
        if len(ids) < int(ids[0].rpartition("/")[2]):
            yield ids, None
        else:
            records, rest = _decode(zlib.decompress(b"".join(parts.values())))
            yield ids, replace(rest, records=list(map(decode_record, records)))
