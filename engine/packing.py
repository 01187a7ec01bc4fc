"""Compresses a batch's JSON. Most batches hold one small edit, too little to compress by itself."""

import zlib
from importlib.resources import files

_DICTIONARY = files("engine").joinpath("batch_dictionary.txt").read_bytes()
"""What such an edit looks like. Stored batches point into these bytes, so none may change."""
_CHECK_BYTES = 4


def pack(content: bytes) -> bytes:
    """A checksum, then raw deflate. zlib's own wrapping would take six bytes more."""
    deflater = zlib.compressobj(level=1, wbits=-zlib.MAX_WBITS, zdict=_DICTIONARY)
    return _check(content) + deflater.compress(content) + deflater.flush()


def unpack(packed: bytes) -> bytes | None:
    """None if it is damaged."""
    try:
        content = zlib.decompressobj(-zlib.MAX_WBITS, _DICTIONARY).decompress(packed[_CHECK_BYTES:])
    except zlib.error:
        return None
    return content if packed.startswith(_check(content)) else None


def _check(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECK_BYTES)
