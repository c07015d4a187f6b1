"""An asset's code version: a digest of the code that it can run, and of the libraries it uses.

Within the asset's own file only the names that its function reaches count. From there imports are
followed, a whole module at a time. Comments, docstrings and layout are left out.
"""

import ast
import hashlib
import json
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parents[1]
_OWN_SOURCE = Path(__file__).read_bytes()

# These carry results to and from the database, and decide none of them.
_PLUMBING = {
    *(f"{PACKAGE.name}{name}" for name in ("", ".errors", ".settings", ".store.archive")),
    *(f"{PACKAGE.name}.engine.{name}" for name in ("assets", "code_versions", "facts")),
    "sqlalchemy",
    "zstandard",
}
_DISTRIBUTIONS = {"PIL": "pillow", "markdown_it": "markdown-it-py"}
"""Those that are not installed under the name that imports them."""

_Outline = dict[str, tuple[str, list[str], list[str]]]
"""For each top-level name, and "" for the whole file: its digest, names used, and imports."""


def of_function(function: Callable[..., object]) -> str:
    return _digest(sorted(ingredients(function).items()))[:12]


def ingredients(function: Callable[..., object]) -> dict[str, str]:
    """A digest of each definition and module, and the version of each library, by name."""
    outline = _outline(Path(function.__code__.co_filename))
    found: dict[str, str] = {}
    names, imports = [function.__name__], list[str]()
    while names:
        if (name := names.pop()) in outline and f":{name}" not in found:
            found[f":{name}"], used, imported = outline[name]
            names += used
            imports += imported
    while imports:
        module, path = _locate(imports.pop())
        if module in found or module in _PLUMBING or module in sys.stdlib_module_names:
            continue
        found[module], _, imported = _outline(path)[""] if path else (_version(module), [], [])
        imports += imported
    return found


@cache
def _locate(name: str) -> tuple[str, Path | None]:
    """The module of ours that holds a dotted name, or else the library."""
    top, *parts = name.split(".")
    for end in range(len(parts), -1, -1) if top == PACKAGE.name else ():
        stem = PACKAGE.joinpath(*parts[:end])
        for path in (stem / "__init__.py", stem.with_suffix(".py")):
            if path.is_file():
                return ".".join([top, *parts[:end]]), path
    return top, None


@cache
def _version(library: str) -> str:
    from importlib import metadata

    try:
        return metadata.version(_DISTRIBUTIONS.get(library, library))
    except metadata.PackageNotFoundError:
        return "not installed"


@cache
def _outline(path: Path) -> _Outline:
    """Kept beside the bytecode, as parsing every file would slow each command."""
    source = path.read_bytes()
    stamp = hashlib.sha256(source + _OWN_SOURCE).hexdigest()
    kept = path.parent / "__pycache__" / f"{path.stem}.outline.json"
    with suppress(OSError, ValueError, KeyError):
        outline: _Outline = json.loads(kept.read_bytes())[stamp]
        return outline
    outline = _read_outline(ast.parse(source))
    with suppress(OSError):
        draft = kept.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps({stamp: outline}))
        draft.replace(kept)
    return outline


def _read_outline(module: ast.Module) -> _Outline:
    outline: _Outline = {"": (_digest(_shape(module)), [], _imports(ast.walk(module)))}
    for statement in module.body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias, name in zip(statement.names, _imports([statement]), strict=True):
                outline[alias.asname or alias.name.partition(".")[0]] = name, [], [name]
            continue
        if isinstance(statement, ast.FunctionDef):
            # A declaration names other assets, whose code is theirs.
            statement.decorator_list = [
                each for each in statement.decorator_list if "_asset(" not in ast.unparse(each)
            ]
        nodes = list(ast.walk(statement))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        used = sorted({node.id for node in names})
        stored = [node.id for node in names if isinstance(node.ctx, ast.Store)]
        is_definition = isinstance(statement, ast.FunctionDef | ast.ClassDef)
        for name in [getattr(statement, "name", "")] if is_definition else stored:
            outline[name] = _digest(_shape(statement)), used, _imports(nodes)
    return outline


def _imports(nodes: Iterable[ast.AST]) -> list[str]:
    return [
        f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
        for node in nodes
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    ]


def _shape(node: Any) -> object:
    """Unlike `ast.dump`, it is the same in every version of Python, and omits docstrings."""
    if isinstance(node, list):
        texts = (each for each in node if isinstance(each, ast.Expr))
        docstrings = {each for each in texts if isinstance(each.value, ast.Constant)}
        return [_shape(each) for each in node if each not in docstrings]
    if not isinstance(node, ast.AST):
        return repr(node)
    fields = ((name, value) for name, value in ast.iter_fields(node) if value not in (None, []))
    return [type(node).__name__, {name: _shape(value) for name, value in fields}]


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
