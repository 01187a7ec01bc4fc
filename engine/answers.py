"""How the answer to a command is stored, so that a repeat of it gets the same one."""

import zlib
from functools import cache
from hashlib import blake2b

from pydantic import TypeAdapter

from engine.limits import REFUSAL_TTL_S
from engine.rules.decide import Answered
from engine.rules.receipts import Applied, Receipt, Refused
from engine.store.interface import StoredReceipt

# The digest, the chain and the version. That is all of a plain "applied"; others add their JSON.
_DIGEST, _CHAIN, _VERSION = slice(0, 8), slice(8, 13), slice(13, 18)
_NUMBER_BYTES = 5


@cache
def _receipt() -> TypeAdapter[Receipt]:
    return TypeAdapter(Receipt)


def key_of(participant: int, op_id: str) -> bytes:
    return blake2b(f"{participant}:{op_id}".encode(), digest_size=12).digest()


def pack(key: bytes, answered: Answered, logged_at: int) -> StoredReceipt:
    """`logged_at` is the version of the command's last event, or 0 if it had none."""
    digest, chain, receipt = answered
    if isinstance(receipt, Applied) and not (receipt.run or receipt.skipped or receipt.notes):
        version, spelled = receipt.version, b""
    else:
        version, spelled = logged_at, zlib.compress(receipt.model_dump_json().encode())
    body = digest + chain.to_bytes(_NUMBER_BYTES) + version.to_bytes(_NUMBER_BYTES) + spelled
    return StoredReceipt(key, body, None if logged_at else REFUSAL_TTL_S)


def unpack(op_id: str, body: bytes) -> Answered:
    receipt: Receipt
    if len(body) == _VERSION.stop:
        receipt = Applied(op_id=op_id, version=int.from_bytes(body[_VERSION]))
    else:
        receipt = _receipt().validate_json(zlib.decompress(body[_VERSION.stop :]))
    return Answered(body[_DIGEST], int.from_bytes(body[_CHAIN]), receipt)


def version_in(body: bytes) -> int | None:
    """Of the last event of a command whose receipt lasts. None if the body is damaged."""
    try:
        receipt = unpack("", body).receipt
    except (zlib.error, ValueError):
        return None
    if isinstance(receipt, Refused):  # Some refusals are logged, such as that of a lock.
        return int.from_bytes(body[_VERSION])
    return receipt.version
