"""Reads the stored format, as docs/architecture.md describes it, into plain JSON.

A log is `entries`, each `[version, time, participant, op_id, chain, event]`; `heads`, the `history`
of each batch; and `breaks`, the places where a batch does not follow from the one before.
"""

import json
import zlib
from hashlib import blake2b
from pathlib import Path

_DICTIONARY = (Path(__file__).parents[2] / "engine" / "batch_dictionary.txt").read_bytes()
_CELLS = {"write": "writes", "format": "formats", "style": "styles", "differs": "saved"}


async def fetch_log(store, room):
    batches = []
    while more := await store.read(room, batches[-1][0][0] if batches else 0, 1_000):
        batches += more
    log, chunks = _decode(batches)
    for cells, name in chunks:
        cells += json.loads(zlib.decompress(await store.blob(room, name)))
    return log


def decode_log(batches, blobs):
    """Each batch is `((version, hash), body)`, and `blobs` holds contents by name."""
    log, chunks = _decode(batches)
    for cells, name in chunks:
        cells += json.loads(zlib.decompress(blobs[name]))
    return log


def _decode(batches):
    """The log ends at its first break. With it come the lists of cells that blobs must fill."""
    entries, heads, breaks, unfilled, last = [], [], [], [], ""
    for (version, hash_), body in batches:
        some, chunks = json.loads(zlib.decompressobj(-15, _DICTIONARY).decompress(body[5:]))
        in_turn = [entry[0] for entry in some] == list(range(len(entries) + 1, version + 1))
        if not in_turn or hash_ != blake2b(last.encode() + body, digest_size=12).hexdigest():
            breaks.append(f"the batch that ends at {version} does not follow {len(entries)}")
            break
        entries += some
        heads.append(f"{version}-{(last := hash_)}")
        for at, index, _, _, name in chunks:
            operations = entries[at - 1][5]["plan"]["operations"]
            if index < len(operations):  # The rest are what would undo it.
                unfilled.append((operations[index][_CELLS[operations[index]["op"]]], name))
    return {"entries": entries, "heads": heads, "breaks": breaks}, unfilled
