"""Knowing whether the index on disk is whole, without the library that reads it.

The writer's last act is to list its files. A segment's files never change after that.
"""

import json
import zlib
from pathlib import Path
from typing import Any

META = "meta.json"
_SEAL = "seal.json"


def write_seal(folder: Path, contents: str) -> None:
    known = _read(folder).get("files", {})
    files = {}
    for path in folder.rglob("*"):
        if path.is_file() and path.name != _SEAL and not path.name.startswith("."):
            name = path.relative_to(folder).as_posix()
            status, before = _status(path), known.get(name)
            files[name] = before if before and before[0] == status else [status, _crc(path)]
    draft = folder / f".{_SEAL}"
    draft.write_text(json.dumps({"contents": contents, "files": files}))
    draft.replace(folder / _SEAL)


def sealed_contents(folder: Path) -> str | None:
    """What the writer said that the index holds, if no file has been touched since."""
    seal = _read(folder)
    files = seal.get("files", {})
    untouched = all(_status(folder / name) == status for name, (status, _) in files.items())
    return str(seal["contents"]) if files and untouched else None


def is_damaged(folder: Path) -> bool:
    """Whether a sealed file is lost or altered. A writer that was killed leaves no damage."""
    lost, parts = [], {folder}
    for name, (status, crc) in _read(folder).get("files", {}).items():
        path = folder / name
        parts.add(path.parent)
        if path.name == META or _status(path) == status:
            continue
        try:
            if _crc(path) != crc:
                return True
        except FileNotFoundError:
            lost.append(path.name)
    # Read last, because a merge drops a segment from here before it removes its files.
    in_use = b"".join((each / META).read_bytes() for each in parts).replace(b"-", b"")
    return any(name.split(".")[0].encode() in in_use for name in lost if not name.endswith(".del"))


def _read(folder: Path) -> dict[str, Any]:
    try:
        seal = json.loads((folder / _SEAL).read_bytes())
    except (OSError, ValueError):
        return {}
    return seal if isinstance(seal, dict) else {}


def _status(path: Path) -> list[int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns]


def _crc(path: Path) -> int:
    crc = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            crc = zlib.crc32(block, crc)
    return crc
