"""Finds the places that a SQL statement would write to. DuckDB has no setting that makes one folder read-only."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import duckdb

from lorelake_warehouse.errors import LakeError

Parameters = Mapping[str, Any] | Sequence[Any] | None

# No statement that writes a file is without one of these words.
MAY_WRITE = re.compile(r"copy|export|attach|set|pragma|enable_", re.IGNORECASE)

_BEFORE_A_STATEMENT = {"", "(", ")", "as", "explain", "analyze", "analyse", "verbose"}
_ATTACH_WORDS = {"or", "replace", "database", "if", "not", "exists"}
_WRITING_FUNCTIONS = {"enable_logging", "enable_profiling"}
_PLACE_OPTION = re.compile(
    r"(?!allowed_)\w+_director(y|ies)|profil(e|ing)_output|log_query_path|http_logging_output"
    r"|storage_(path|config)|save_location"
)
_ASSIGNMENTS = {"=", ":=", "=>", ":", "to", "("}


class Destination(NamedTuple):
    path: str
    is_emptied: bool = False  # everything under it is deleted first


class _Token(NamedTuple):
    text: str
    is_string: bool
    depth: int  # a bracket has the depth of what is around it

    @property
    def word(self) -> str:
        return "'" if self.is_string else self.text.strip('"').lower()


class Statement:
    """One statement's tokens. The connection evaluates its paths, so they may be any expression."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, text: str, parameters: Parameters) -> None:
        self._connection = connection
        self._parameters = parameters
        self._tokens = list(_tokenize(text))

    def destinations(self) -> Iterator[Destination]:
        for at, token in enumerate(self._tokens):
            if token.word in _WRITING_FUNCTIONS and self._word(at + 1) == "(":
                yield from self._options(at)
            elif self._word(at - 1) not in _BEFORE_A_STATEMENT:
                continue
            elif token.word == "copy":
                yield from self._copy(at)
            elif token.word == "export" and self._word(at + 1) == "database":
                yield from self._files(next(place for place in self._rest(at) if self._tokens[place].is_string))
            elif token.word == "attach" and token.depth == 0 and self._word(at - 1) != "as":
                yield from self._attach(at)
            elif token.word in ("set", "pragma") and token.depth == 0:
                yield from self._options(at)

    def _copy(self, at: int) -> Iterator[Destination]:
        outer = (place for place in self._rest(at) if self._tokens[place].depth == self._tokens[at].depth)
        direction = next((place for place in outer if self._word(place) in ("to", "from")), None)
        if direction is not None and self._word(direction) == "to":
            yield from self._files(direction + 1)

    def _files(self, at: int) -> Iterator[Destination]:
        """The file or folder of a COPY or EXPORT, given the options after it."""
        options = {self._word(place): place for place in self._rest(at)}
        is_emptied = "overwrite" in options and self._is_on(options["overwrite"])
        for path in self._paths(self._operand(at)):
            yield Destination(path, is_emptied)
            if "filename_pattern" in options:
                patterns = self._paths(self._value(options["filename_pattern"] + 1))
                yield from (Destination(f"{path}/{pattern}") for pattern in patterns)

    def _attach(self, at: int) -> Iterator[Destination]:
        if any(self._word(place) == "read_only" and self._is_on(place) for place in self._rest(at)):
            return
        start = next(place for place in self._rest(at) if self._word(place) not in _ATTACH_WORDS)
        paths = self._paths(self._operand(start))
        # Such as "sqlite:", but not a drive's letter or "file:/".
        paths = [re.sub(r"^\w{2,}:(?!/)|^(duckdb|sqlite):", "", path) for path in paths]
        yield from (Destination(path) for path in paths if path and not path.startswith(":memory:"))

    def _options(self, at: int) -> Iterator[Destination]:
        for place in self._rest(at):
            if _PLACE_OPTION.fullmatch(self._word(place)) and self._word(place + 1) in _ASSIGNMENTS:
                paths = self._paths(self._value(place + 2))
                yield from (Destination(path) for path in paths if path)

    def _word(self, at: int) -> str:
        return self._tokens[at].word if 0 <= at < len(self._tokens) else ""

    def _is_on(self, option: int) -> bool:
        return self._word(option + 1) not in ("false", "0")

    def _rest(self, at: int) -> range:
        """The places after this one, up to the end of the brackets that it is in."""
        later = range(at + 1, len(self._tokens))
        return range(at + 1, next((p for p in later if self._tokens[p].depth < self._tokens[at].depth), later.stop))

    def _operand(self, at: int) -> range:
        """A bracketed expression, a parameter, strings that follow one another, or a dotted name."""
        if self._word(at) == "(":
            return range(at, next(p for p in self._rest(at) if self._tokens[p].depth == self._tokens[at].depth) + 1)
        end = at + 1
        while self._word(at) == "'" == self._word(end) or "." in (self._word(end), self._word(end - 1)):
            end += 1
        return range(at, end + (self._word(at) == "$" or self._is_numbered(at)))

    def _value(self, at: int) -> range:
        """Everything up to the next comma."""
        rest, depth = self._rest(at), self._tokens[at].depth
        ends = (place for place in rest if self._tokens[place].depth == depth and self._word(place) in (",", ";"))
        return range(at, next(ends, rest.stop))

    def _is_numbered(self, at: int) -> bool:
        return self._word(at) == "?" and self._word(at + 1).isdecimal()

    def _paths(self, places: range) -> list[str]:
        tokens = [self._tokens[place] for place in places]
        if not any(token.word in ("'", "(", "[", "{", "?", "$") for token in tokens):
            return ["".join(token.text.strip('"') for token in tokens)]
        if self._word(0) == "prepare" and not all(token.is_string for token in tokens):
            raise LakeError("A prepared statement could write inside the lake later. Write out its path in quotes.")
        parts, values = [], []
        for place, token in zip(places, tokens, strict=True):
            if token.word in ("?", "$"):
                parts.append("?")
                values.append(self._parameter(place))
            elif not (self._word(place - 1) == "$" or self._is_numbered(place - 1)):
                parts.append(token.text)
        # SQL joins strings that follow one another only across a line's end.
        [(value,)] = duckdb.DuckDBPyConnection.execute(
            self._connection, "\n".join(["select", *parts]), values
        ).fetchall()
        values = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else [value]
        return [str(each) for each in values if each is not None]

    def _parameter(self, at: int) -> Any:
        """The parameter's value; None if it has none, which DuckDB goes on to report."""
        is_named = self._word(at) == "$" or self._is_numbered(at)
        name = self._word(at + 1) if is_named else str(sum(token.word == "?" for token in self._tokens[: at + 1]))
        given = self._parameters or ()
        pairs = given.items() if isinstance(given, Mapping) else enumerate(given, start=1)
        return next((value for key, value in pairs if str(key).lower() == name), None)


def _tokenize(text: str) -> Iterator[_Token]:
    encoded, found, depth = text.encode(), duckdb.tokenize(text), 0
    for (start, kind), end in zip(found, [*(start for start, _ in found[1:]), None], strict=False):
        if kind.name == "comment":
            continue
        piece = encoded[start:end].decode().strip()
        depth -= piece in (")", "]", "}")
        yield _Token(piece, kind.name == "string_const", depth)
        depth += piece in ("(", "[", "{")
