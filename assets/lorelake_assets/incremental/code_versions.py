"""Versions of code that change only when its behaviour can.

A version covers a module, all that it imports from lorelake, the data files beside those that they name, and
the installed versions of the libraries that they import. Comments, docstrings and formatting are left out.
"""

import ast
import hashlib
import json
import os
import re
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from lorelake_assets.library.identity import short_digest
from lorelake_sql import Query
from lorelake_warehouse.store import Store

SUMMARIES_FILE = "code.json"

# These carry the work, or hand it input that has a digest of its own.
_MACHINERY = re.compile(
    r"(lorelake_assets\.(incremental|library)|lorelake_core\.(errors|workers)|lorelake_(io|warehouse)|pyarrow)\b"
)
_DISTRIBUTIONS = {
    "PIL": ["pillow"],
    "pymupdf": ["pymupdf-lite", "pymupdf"],
    "skimage": ["scikit-image"],
    "Stemmer": ["pystemmer"],
}
_DATA_FILE = re.compile(r"[\w.-]*\.(json|npz|toml|txt)")  # a name, or the fixed end of one
_SQL_TOKEN = re.compile(r"'[^']*'|\"[^\"]*\"|--.*|\w+|\S")


class _Summary(NamedTuple):
    digest: str
    imports: list[str]
    data_files: list[str]


_summaries: dict[str, _Summary] = {}  # by a digest of the file's bytes
_used_keys: set[str] = set()


@cache
def module_version(module: str) -> str:
    parts: dict[str, str] = {}
    seen: set[str] = set()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        package = name.partition(".")[0]
        if name in seen or package in sys.stdlib_module_names or _MACHINERY.match(name):
            continue
        seen.add(name)
        if not package.startswith("lorelake"):
            parts[package] = library_version(package)
        elif path := _source_file(name):  # an imported name may be a function, and not a module
            summary = _summary(path)
            data = sorted({file for ending in summary.data_files for file in path.parent.glob(f"*{ending}")})
            parts[name] = short_digest(summary.digest, [_summary(file).digest for file in data])
            waiting += summary.imports
    return short_digest(sorted(parts.items()))


def query_version(query: Query) -> str:
    tokens = [token for token in _SQL_TOKEN.findall(query.text) if not token.startswith("--")]
    return short_digest(" ".join(tokens), library_version("duckdb"))


@cache
def library_version(package: str) -> str:
    for distribution in _DISTRIBUTIONS.get(package, [package]):
        with suppress(metadata.PackageNotFoundError):
            return metadata.version(distribution)
    return "not installed"


@contextmanager
def summaries_kept_in(store: Store) -> Iterator[None]:
    """Reuse what earlier commands parsed. Parsing every module would be a third of a run with nothing to do."""
    stored = {}
    with suppress(OSError, ValueError, TypeError, AttributeError):
        stored = {key: _Summary(*value) for key, value in json.loads(store.local.read(SUMMARIES_FILE)).items()}
    _summaries.update(stored)
    yield
    if not _used_keys <= stored.keys():
        with suppress(PermissionError):  # another program has it open, and it only saves time
            store.local.write(SUMMARIES_FILE, json.dumps({key: _summaries[key] for key in _used_keys}).encode())


@cache
def _source_file(module: str) -> Path | None:
    """The file of a module, found without importing the packages above it."""
    package, *names = module.split(".")
    spec = find_spec(package)
    place = os.path.join(os.path.dirname(str(spec and spec.origin)), *names)  # noqa: PTH118, PTH120 (far faster)
    return next(map(Path, filter(os.path.isfile, [f"{place}.py", f"{place}/__init__.py"])), None)


@cache
def _summary(path: Path) -> _Summary:
    content = path.read_bytes()
    key = hashlib.sha256(_own_source() + content).hexdigest()
    if key not in _summaries:
        _summaries[key] = _summarize_python(content) if path.suffix == ".py" else _summarize_data(path.suffix, content)
    _used_keys.add(key)
    return _summaries[key]


@cache
def _own_source() -> bytes:
    """A stored summary holds only while this module makes them in the same way."""
    return hashlib.sha256(Path(__file__).read_bytes()).digest()


def _summarize_data(suffix: str, content: bytes) -> _Summary:
    if suffix in (".json", ".toml"):
        return _Summary(short_digest((json if suffix == ".json" else tomllib).loads(content.decode())), [], [])
    return _Summary(short_digest(content.splitlines() if suffix == ".txt" else content), [], [])


def _summarize_python(content: bytes) -> _Summary:
    imports: list[str] = []
    data_files: list[str] = []

    # `ast.dump` would do, but its text differs between versions of Python.
    def plain(node: Any) -> Any:
        match node:
            case list():
                return [plain(item) for item in node if not _is_docstring(item)]
            case ast.Import(names):
                imports.extend(alias.name for alias in names)
            case ast.ImportFrom(str(module), names):
                imports.extend([module, *(f"{module}.{alias.name}" for alias in names)])
            case ast.Constant(str(text)) if _DATA_FILE.fullmatch(text):
                data_files.append(text)
        if not isinstance(node, ast.AST):
            return node
        fields = [(name, plain(value)) for name, value in ast.iter_fields(node) if value is not None]
        return type(node).__name__, [field for field in fields if field[1] != []]

    return _Summary(short_digest(plain(ast.parse(content))), imports, data_files)


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
