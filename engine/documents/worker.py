"""The child process: reads the documents that it is sent, in turn."""

import os
import pickle
import sys
import threading
from contextlib import suppress

import psutil

from engine.documents.formats import read_text
from engine.files.refusal import BadFile


def _send(message: object) -> None:
    pickle.dump(message, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _exit_with_the_server() -> None:
    """The pipe closes however the server ends."""
    try:
        os.read(sys.stdin.fileno(), 1)
    finally:
        os._exit(0)


def main() -> None:
    with suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
    files = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_with_the_server, daemon=True).start()
    for name, content in files:
        _read(name, content)


def _read(name: str, content: bytes) -> None:
    try:
        text = read_text(name, content, lambda done, total: _send(("progress", done, total)))
    except BadFile as refusal:
        return _send(refusal)
    for block in text.blocks:
        _send(("block", block.model_dump_json()))
    return _send(("end", text.pages, text.unread_pages))


if __name__ == "__main__":
    main()
