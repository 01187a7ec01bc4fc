"""An .xlsx or .docx file as a zip of XML parts, each read as a stream."""

import posixpath
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from typing import NamedTuple
from urllib.parse import unquote
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from engine import limits
from engine.files.progress import Report, Tally, unreported
from engine.files.refusal import BadFile, damaged, too_large
from engine.limits import UNPACKED_MAX_BYTES

ZIP = b"PK\x03\x04"
# Both an .xls and an encrypted .xlsx are compound files. Only the second has this stream.
COMPOUND = bytes.fromhex("d0cf11e0a1b11ae1")
ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
ENCRYPTED = "The file is encrypted. Remove its password or sensitivity label, and save it again."
_CHUNK_BYTES = 1 << 18
_DEPTH_MAX = 64
_ZIP_FAULTS = (BadZipFile, EOFError, NotImplementedError, OverflowError, ValueError, zlib.error)
_ESCAPED = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")


@dataclass(slots=True)
class Element:
    """It knows its parent but not its children, so no tree builds up in memory."""

    tag: str
    attributes: dict[str, str]
    parent: "Element | None"
    text: str = ""

    def is_on(self, attribute: str) -> bool:
        return self.attributes.get(attribute) in ("1", "true")

    def is_in(self, tag: str) -> bool:
        return self.parent is not None and self.parent.tag == tag


class Link(NamedTuple):
    kind: str
    part: str


def unescaped(text: str) -> str:
    """The format writes what XML cannot hold as UTF-16 units: `_x000D_`."""
    if "_x" not in text:
        return text
    return _ESCAPED.sub(
        lambda run: bytes.fromhex(re.sub("[_x]", "", run[0])).decode("utf-16-be", "replace"), text
    )


class Package:
    def __init__(self, content: bytes, report: Report = unreported) -> None:
        try:
            self._zip = ZipFile(BytesIO(content))
        except _ZIP_FAULTS as fault:
            raise damaged("it is cut short, or is not an Office file") from fault
        entries = self._zip.infolist()
        if any(entry.flag_bits & 1 for entry in entries):
            raise BadFile("encrypted_file", ENCRYPTED)
        # zipfile stops at an entry's declared size, and inflates these two methods in steps.
        if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
            raise damaged("it is compressed in a way that Office files are not")
        self.parts = {entry.filename.replace("\\", "/").lower(): entry for entry in entries}
        self._bytes_left = UNPACKED_MAX_BYTES
        self._elements = self._kept_elements = 0
        if sum(entry.file_size for entry in entries) > UNPACKED_MAX_BYTES:
            raise too_large("Unpacked, the file", UNPACKED_MAX_BYTES, "bytes")
        xml = (entry for name, entry in self.parts.items() if name.endswith((".xml", ".rels")))
        self._tally = Tally(report, "reading", sum(entry.file_size for entry in xml))

    def links(self, part: str) -> dict[str, Link]:
        """What a part refers to, by id. The part "" is the package itself."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            each.attributes["Id"]: Link(
                each.attributes["Type"].rpartition("/")[2],
                posixpath.normpath(
                    posixpath.join("/", folder, unquote(each.attributes["Target"]))
                ).lstrip("/"),
            )
            for each in (self.elements(listing) if listing.lower() in self.parts else ())
            if each.tag == "Relationship"
        }

    def elements(self, part: str, *, bulk: bool = False) -> Iterator[Element]:
        """Each element as it closes, so children come first. Tags lose their namespace.

        A `bulk` part may have many more, since its reader keeps none of them."""
        entry = self.parts.get(part.lower())
        if not entry:
            raise damaged(f"its part {part} is missing")
        self._bytes_left -= entry.file_size  # Many sheets could name one part.
        if self._bytes_left < 0:
            raise too_large("Unpacked, the file", UNPACKED_MAX_BYTES, "bytes")
        closed: list[Element] = []
        parser, open_bytes = _parser(closed), 0
        try:
            with self._zip.open(entry) as stream:
                while chunk := stream.read(_CHUNK_BYTES):
                    parser.Parse(chunk, False)
                    open_bytes = 0 if closed else open_bytes + len(chunk)
                    _check_size(open_bytes)
                    self._count(len(closed), bulk)
                    yield from closed
                    closed.clear()
                    self._tally.add(len(chunk))
            parser.Parse(b"", True)
            yield from closed
        except (*_ZIP_FAULTS, LookupError, expat.ExpatError) as fault:
            raise damaged(f"its part {part} cannot be read ({fault})") from fault

    def _count(self, elements: int, bulk: bool) -> None:
        self._elements += elements
        self._kept_elements += 0 if bulk else elements
        if self._elements > limits.XML_ELEMENTS_MAX:
            raise too_large("The file", limits.XML_ELEMENTS_MAX, "XML elements")
        if self._kept_elements > limits.XML_KEPT_ELEMENTS_MAX:
            what = "What the file holds besides its content, such as styles and names,"
            raise too_large(what, limits.XML_KEPT_ELEMENTS_MAX, "XML elements")


def _check_size(size_bytes: int) -> None:
    if size_bytes > limits.XML_ELEMENT_MAX_BYTES:
        raise too_large("An XML element in the file", limits.XML_ELEMENT_MAX_BYTES, "bytes")


def _parser(closed: list[Element]) -> expat.XMLParserType:
    path = [Element("", {}, None)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        path.append(Element(tag.rpartition(":")[2] if ":" in tag else tag, attributes, path[-1]))
        if len(path) > _DEPTH_MAX:
            raise ValueError("it is nested too deeply")

    def text(data: str) -> None:
        element = path[-1]
        # Indentation between elements would otherwise pile up in their parent.
        if not (data.isspace() and closed and closed[-1].parent is element):
            if element.text:
                _check_size(len(element.text) + len(data))
            element.text += data

    def doctype(*_: object) -> None:
        raise ValueError("it has a DOCTYPE, which the format forbids")

    parser = expat.ParserCreate()
    parser.buffer_text, parser.buffer_size = True, _CHUNK_BYTES
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: closed.append(path.pop())
    parser.CharacterDataHandler = text
    parser.StartDoctypeDeclHandler = doctype
    return parser
