"""Damage that PDFium passes over: it gives what it can of a corrupt stream, and says nothing."""

import re
import zlib

_STREAM = re.compile(rb">>\s{0,8}stream\r?\n")
_DEFLATED = re.compile(rb"/Filter\s{0,8}\[?\s{0,8}/FlateDecode")
_IMAGE = re.compile(rb"/Subtype\s{0,8}/Image")
_CHUNK = 8192
"""Deflate expands at most 1,032 times, so one step holds 8 MiB at most."""


def corrupt_stream_offset(content: bytes) -> int | None:
    """Where the first compressed stream that fails its checksum starts. Images aren't checked."""
    if b"/Encrypt" in content:  # It opened with no password, but its streams are enciphered.
        return None
    position = 0
    while found := _STREAM.search(content, position):
        keys = content[max(position, found.start() - 1024) : found.start()].rpartition(b"obj")[2]
        position = content.find(b"endstream", found.end())
        if position < 0:
            return found.end()
        checked = _DEFLATED.search(keys) and not _IMAGE.search(keys)
        if checked and not _inflates(content[found.end() : position].rstrip(b"\r\n")):
            return found.end()
    return None


def _inflates(data: bytes) -> bool:
    inflater = zlib.decompressobj()
    try:
        for start in range(0, len(data), _CHUNK):
            inflater.decompress(data[start : start + _CHUNK])
            if inflater.eof:
                break
    except zlib.error:
        return False
    return True
