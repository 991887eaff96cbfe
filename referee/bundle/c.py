"""C and C++: the translation units one after another, with their own headers written in."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import count, pairwise

from referee.bundle.c_names import definitions_in
from referee.bundle.c_tokens import Line, lines_of
from referee.bundle.sources import Sources, beside, unused_name

C_SUFFIXES = (".c",)
CPP_SUFFIXES = (".cpp", ".cc", ".cxx")
#: What these define depends on NDEBUG at the place where they are included.
_REPEATABLE = ("<assert.h>", "<cassert>")

#: The branches of `#if` that a line lies in, outermost first, each with a number of its own.
Branches = tuple[int, ...]


def bundle_c(sources: Sources) -> str:
    return _Joiner(sources).joined()


def asks_for_optimisation(text: str) -> bool:
    return any(_is_optimise_pragma(line) for line in lines_of(text))


class _Joiner:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._is_cpp = not sources.main.lower().endswith(C_SUFFIXES)
        self._lines = cache(lambda path: list(lines_of(sources.text(path))))
        self._words = cache(lambda path: {w for line in self._lines(path) for w in line.words})
        self._reached = cache(self._find_reached)
        self._definitions = cache(
            lambda path: definitions_in(path, sources.text(path), self._is_cpp)
        )
        self._numbers = count()
        self._written: list[str] = []
        self._pragmas: list[str] = []
        self._included: dict[str, list[Branches]] = defaultdict(list)
        self._is_environment_due = bool(sources.environment)
        #: Of the unit that is being written.
        self._own_macros: set[str] = set()
        self._own_headers: set[str] = set()

    def joined(self) -> str:
        units = self._units()
        renames = self._renames(units)
        for unit in units:
            self._own_macros, self._own_headers = set(), set()
            self._write(unit, (), (unit,), renames[unit])
            if unit != units[-1]:
                self._written += [f"#undef {name}\n" for name in sorted(self._own_macros)]
        self._write_environment()
        return "".join([*dict.fromkeys(self._pragmas), *self._written])

    def _units(self) -> list[str]:
        """The main one, and each that defines what those taken so far mention."""
        suffixes = (*C_SUFFIXES, *CPP_SUFFIXES) if self._is_cpp else C_SUFFIXES
        units = [self._sources.main]
        others = self._sources.ending_in(*suffixes)
        while True:
            reached = {path for unit in units for path in self._reached(unit)}
            mentioned = {"operator"} | {word for path in reached for word in self._words(path)}
            defined = {"main"} | {key for unit in units for key in self._exports(unit)}
            # One that defines the same again is another program, or an old copy.
            others = [p for p in others if p not in reached and not defined & set(self._exports(p))]
            folders = set(map(posixpath.dirname, units))
            related = [path for path in others if reached.intersection(self._reached(path))]
            wanted = [p for p in related if _stem(p) in map(_stem, reached & {*self._reached(p)})]
            wanted = wanted or [
                path
                for path in others
                if (path in related or posixpath.dirname(path) in folders)
                and any(words <= mentioned for words in self._exports(path).values())
            ]
            if not wanted:
                return units
            units.append(max(wanted, key=self._nearness))

    def _nearness(self, path: str) -> int:
        return len(posixpath.commonpath([path, self._sources.main]))

    def _exports(self, path: str) -> dict[str, set[str]]:
        """What it defines for other units: the words of each name, by its signature."""
        return {
            "main" if name == "main" else signature: set(re.findall(r"\w+", name))
            for name, _, signature in self._definitions(path)
            if signature
        }

    def _find_reached(self, unit: str) -> list[str]:
        reached = [unit]
        for path in reached:
            headers = (self._header(path, line) for line in self._lines(path))
            reached += [h for h in dict.fromkeys(headers) if h is not None and h not in reached]
        return reached

    def _header(self, path: str, line: Line) -> str | None:
        """The file of the bot's that the line includes. The build may have had `-I` flags."""
        if line.directive != "include" or not (named := re.match('["<](.*?)[">]', line.argument)):
            return None
        name = named[1].replace("\\", "/")
        if line.argument.startswith('"'):
            if found := self._sources.first_of(beside(path, name)):
                return found
        elif "." not in name:
            return None
        ending = "/" + posixpath.normpath(name).replace("../", "")
        fitting = [p for p in self._sources.files if f"/{p}".endswith(ending)]
        if line.argument.startswith("<"):
            # A bot's "time.h" or "math.h" is not the system's, unless its folder is for headers.
            fitting = [p for p in fitting if "/" in name or "/include/" in f"/{p}"]
        return max(fitting, key=lambda p: len(posixpath.commonpath([p, path])), default=None)

    def _renames(self, units: Sequence[str]) -> dict[str, dict[str, str]]:
        """For what a unit keeps to itself, where another file has the same name."""
        reached = {unit: self._reached(unit) for unit in units}
        paths = {path for found in reached.values() for path in found}
        taken = {word for path in paths for word in self._words(path)}
        renames: dict[str, dict[str, str]] = {}
        for unit in units:
            headers = reached[unit][1:]
            shared = {word for path in headers for word in self._words(path)}
            elsewhere = {
                definition.name
                for path in paths - {unit, *headers}
                for definition in self._definitions(path)
                if definition.name not in renames.get(path, ())
            }
            private = {name for name, is_private, _ in self._definitions(unit) if is_private}
            # A type that a header announces is the same type in every unit.
            announced = shared & {word for path in headers for word in self._announced(path)}
            clashing = sorted(private & elsewhere - announced)
            renames[unit] = {name: unused_name(name, taken) for name in clashing}
        return renames

    def _announced(self, path: str) -> Iterator[str]:
        for line in self._lines(path):
            words = line.words
            if "extern" in words:
                yield from words
            pairs = pairwise(words)
            yield from (name for kind, name in pairs if kind in ("struct", "class", "union"))

    def _write(
        self, path: str, branches: Branches, opened: tuple[str, ...], renames: Mapping[str, str]
    ) -> None:
        lines, braces = self._lines(path), 0
        guard = _guard_of(lines)
        for line in lines:
            directive = line.directive
            if directive is None:
                braces += line.words.count("{") - line.words.count("}")
            elif directive == "include":
                self._include(path, line, branches, opened, braces > 0)
                continue
            elif not any(line is part for part in guard):
                branches = self._branches_after(directive, branches)
            if directive == "define" and len(opened) == 1:
                self._own_macros.update(line.words[2:3])
            if _is_optimise_pragma(line) and not branches and opened[0] != self._sources.main:
                # It must come before the standard headers, which the main unit has included.
                self._pragmas.append(line.text)
            if not _is_pragma_once(line):
                self._written.append(_renamed(line, renames))

    def _branches_after(self, directive: str, branches: Branches) -> Branches:
        if directive.startswith("if"):
            return (*branches, next(self._numbers))
        if directive.startswith("el"):
            return (*branches[:-1], next(self._numbers))
        return branches[:-1] if directive == "endif" else branches

    def _include(
        self, path: str, line: Line, branches: Branches, opened: tuple[str, ...], is_inside: bool
    ) -> None:
        header = self._header(path, line)
        earlier = self._included[header or line.argument]
        is_there = any(branches[: len(before)] == before for before in earlier)
        earlier.append(branches)
        if header is None:
            if not branches and not is_inside:
                self._write_environment()
            if not is_there or not line.argument.startswith("<") or line.argument in _REPEATABLE:
                self._written.append(line.text)
            return
        lines = self._lines(header)
        is_once = any(map(_is_pragma_once, lines))
        # A header with no guard is meant to be read again by a unit that gives it a meaning.
        is_meant_again = not (is_once or _guard_of(lines)) and (
            is_inside or header in self._own_headers or self._own_macros & self._words(header)
        )
        self._own_headers.add(header)
        if header in opened or (is_there and not is_meant_again):
            return
        if needs_guard := is_once and (branches or len(earlier) > 1):
            name = f"ARENA_ONCE_{sorted(self._sources.files).index(header)}"
            self._written.append(f"#ifndef {name}\n#define {name}\n")
        self._write(header, branches, (*opened, header), {})
        if needs_guard:
            self._written.append("#endif\n")

    def _write_environment(self) -> None:
        """After the bot's first pragmas and switches, and before its macros can disturb it."""
        if self._is_environment_due:
            self._is_environment_due = False
            pairs = self._sources.environment.items()
            self._written += [
                "#include <stdlib.h>\n",
                "__attribute__((constructor(101))) static void arena_parameters(void) {\n",
                *(f"    setenv({_literal(name)}, {_literal(text)}, 1);\n" for name, text in pairs),
                "}\n",
            ]


def _guard_of(lines: Sequence[Line]) -> tuple[Line, ...]:
    """The `#ifndef` and `#endif` around a whole header."""
    code = [line for line in lines if line.tokens and line.directive != "pragma"]
    if len(code) < 3 or code[1].directive != "define":
        return ()
    name = "".join(code[1].words[2:3])
    tests = (f"#ifndef{name}", f"#if!defined({name})", f"#if!defined{name}")
    if "".join(code[0].words) not in tests:
        return ()
    depth = 0
    for line in code:
        depth += (line.directive or "").startswith("if") - (line.directive == "endif")
        if depth == 0 or (depth == 1 and (line.directive or "").startswith("el")):
            return (code[0], line) if line is code[-1] else ()
    return ()


def _renamed(line: Line, renames: Mapping[str, str]) -> str:
    words = line.words
    tokens = [
        token._replace(text=renames[token.text])
        if token.text in renames and not _is_member(words[:at])
        else token
        for at, token in enumerate(line.tokens)
    ]
    return line._replace(tokens=tokens).text


def _is_member(before: Sequence[str]) -> bool:
    if before[-1:] == ["::"]:
        owner = "".join(before[-2:-1])
        return owner == ">" or (owner.isidentifier() and owner != "return")
    return before[-1:] in (["."], ["->"])


def _is_pragma_once(line: Line) -> bool:
    return line.directive == "pragma" and line.argument == "once"


def _is_optimise_pragma(line: Line) -> bool:
    return line.directive == "pragma" and line.argument.startswith("GCCoptimize")


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0].lower()


def _literal(text: str) -> str:
    plain = (chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:03o}" for b in text.encode())
    return f'"{"".join(plain)}"'
