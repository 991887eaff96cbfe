"""Java: every class that the bot uses, side by side in no package, started by `Player`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cache
from posixpath import commonpath, dirname
from typing import NamedTuple

from tree_sitter import Node

from referee.bundle.java_files import (
    TYPE_DECLARATIONS,
    TYPE_SCOPES,
    Import,
    JavaFile,
    kind_of_use,
    members_of,
    parse_java,
    supertypes_of,
)
from referee.bundle.sources import CannotBundle, Sources, unused_name
from referee.bundle.squeeze import squeeze
from referee.bundle.syntax import BUNDLE, text_of

_SITE_CLASS = "Player"
_ALL_OF_MATH = Import("java.lang.Math", is_static=True, is_wildcard=True)
_ALL_OF_STRICT_MATH = _ALL_OF_MATH._replace(path="java.lang.StrictMath")
_MATH_MEMBER = re.compile(
    r"E|PI|abs|a?(sin|cos|tan)h?|atan2|sqrt|cbrt|ceil|floor(Div|Mod)?|copySign|exp(m1)?|hypot|pow"
    r"|log(10|1p)?|max|min|random|rint|round|signum|to(Degrees|Radians)|\w+Exact|IEEEremainder"
)
_STARTER = """\
class Player {{
    public static void main(String[] arguments) throws Throwable {{ {main}.main({given}); }}
}}
"""
_ENVIRONMENT = """\
class ArenaParameters {{
    static final java.util.Map<String, String> FIXED = new java.util.HashMap<>(System.getenv());
    static {{
{puts}    }}
    static java.util.Map<String, String> getenv() {{ return FIXED; }}
    static String getenv(String name) {{ return FIXED.get(name); }}
}}
"""


class _Meaning(NamedTuple):
    #: The full name of a top-level type of the bot's.
    top: str
    #: The way from there to a member, as in `.Inner.LIMIT`.
    rest: str = ""


class _Use(NamedTuple):
    first: Node
    last: Node
    meaning: _Meaning


def bundle_java(sources: Sources) -> str:
    return _Joiner(sources).joined()


def strip_java(text: str) -> str:
    return squeeze(parse_java(BUNDLE, text).tokens({"string_literal", "character_literal"})) + "\n"


class _Joiner:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        files = {path: JavaFile(path, sources.text(path)) for path in sources.ending_in(".java")}
        self._main = files[sources.main]
        # The folder may hold other programs, whose packages have the same names.
        nearness = {path: len(commonpath([path, sources.main])) for path in files}
        nearest_last = sorted(files, key=nearness.__getitem__)
        home_of_package = {
            files[path].package: _root_of(path, files[path]) for path in nearest_last
        }
        nearest_last = [
            path
            for path in nearest_last
            if _root_of(path, files[path]) == home_of_package[files[path].package]
        ]
        self._homes = {
            files[path].full_name(name): files[path]
            for path in nearest_last
            for name in files[path].types
        }
        self._packages = {file.package for file in files.values()}
        #: Simple names that some file uses for a type of the platform's.
        self._foreign: set[str] = set()
        self._has_both_maths = False
        self._members_in = cache(self._find_members)

    def joined(self) -> str:
        files, uses = [self._main], {}
        for file in files:
            uses[file] = list(self._uses_in(file))
            files += dict.fromkeys(
                home for use in uses[file] if (home := self._homes[use.meaning.top]) not in files
            )
        main, has_arguments = self._main_class()
        names = self._new_names(files, main)
        self._has_both_maths = any(_ALL_OF_MATH in file.imports for file in files)
        imports: dict[str, Import] = {}
        classes = [self._rewritten(file, uses[file], names, imports) for file in files]
        if names[main] != _SITE_CLASS:
            classes.append(_STARTER.format(main=names[main], given="arguments" * has_arguments))
        if pairs := self._sources.environment.items():
            puts = (f"        FIXED.put({json.dumps(k)}, {json.dumps(v)});\n" for k, v in pairs)
            classes.append(_ENVIRONMENT.format(puts="".join(puts)))
        return "\n".join(filter(None, ["".join(sorted(map(str, imports.values()))), *classes]))

    def _main_class(self) -> tuple[str, bool]:
        mains = {
            name: member
            for name, declaration in self._main.types.items()
            for kind, member_name, member in members_of(declaration)
            if (kind, member_name) == ("method", "main")
        }
        if not mains:
            raise CannotBundle(self._sources.main, 1, "no top-level class has a main method")
        name = _SITE_CLASS if _SITE_CLASS in mains else next(iter(mains))
        return self._main.full_name(name), "String" in text_of(mains[name]).partition(")")[0]

    def _new_names(self, files: list[JavaFile], main: str) -> dict[str, str]:
        """A type keeps its name unless another, or the site, has a better claim to it."""
        taken = {text_of(word) for file in files for word in file.words}
        claimed = self._foreign | ({_SITE_CLASS} - {main.rpartition(".")[2]})
        names = {}
        for full in dict.fromkeys([main, *(f.full_name(name) for f in files for name in f.types)]):
            name = full.rpartition(".")[2]
            names[full] = unused_name(name, taken) if name in claimed else name
            claimed.add(name)
        return names

    def _uses_in(self, file: JavaFile) -> Iterator[_Use]:
        words, imported = file.words, self._imported_by(file)
        for at, word in enumerate(words):
            if words[at - 1].type in (".", "::") or (kind := kind_of_use(file, word)) is None:
                continue
            name = text_of(word)
            if use := self._fully_named(words, at):
                yield use
                continue
            # In `Grid.of(x)` and `Grid::of`, what looks like a value may be a type.
            is_qualifier = at + 1 < len(words) and words[at + 1].type in (".", "::")
            kinds = [kind, "type"] if kind == "value" and is_qualifier else [kind]
            meaning = next(filter(None, (imported.get((k, name)) for k in kinds)), None)
            if meaning is None and not ("type" in kinds and name[:1].isupper()):
                continue
            if any(self._is_declared_around(file, word, (k, name)) for k in kinds):
                continue
            if meaning is None:
                self._foreign.add(name)
            elif not self._is_enum_case(file, word, meaning):
                yield _Use(word, word, meaning)

    def _fully_named(self, words: list[Node], at: int) -> _Use | None:
        path, last = text_of(words[at]), at
        while last + 2 < len(words) and words[last + 1].type == ".":
            path, last = f"{path}.{text_of(words[last + 2])}", last + 2
            if path in self._homes:
                return _Use(words[at], words[last], _Meaning(path))
        return None

    def _imported_by(self, file: JavaFile) -> dict[tuple[str, str], _Meaning | None]:
        """By kind and name. Later entries hide earlier ones, as in Java."""
        found: dict[tuple[str, str], _Meaning | None] = {}
        wildcards = [line.path for line in file.imports if line.is_wildcard]
        for package in (*wildcards, file.package):
            for full in self._homes:
                if full.rpartition(".")[0] == package:
                    found["type", full.rpartition(".")[2]] = _Meaning(full)
        for line in sorted(file.imports, key=lambda line: not line.is_wildcard):
            meaning = self._meaning_of(line.path)
            if line.is_wildcard and meaning and (node := self._declaration_of(meaning)):
                for kind, name in self._members_in(self._homes[meaning.top], node, True):
                    if kind == "type" or line.is_static:
                        member = _Meaning(meaning.top, f"{meaning.rest}.{name}")
                        found.setdefault((kind, name), member)
            elif not line.is_wildcard:
                kinds = ("type", "method", "value") if line.is_static else ("type",)
                found |= {(kind, line.name): meaning for kind in kinds}
        return found | {("type", name): _Meaning(file.full_name(name)) for name in file.types}

    def _meaning_of(self, path: str) -> _Meaning | None:
        tops = (top for top in self._homes if f"{path}.".startswith(f"{top}."))
        return next((_Meaning(top, path[len(top) :]) for top in tops), None)

    def _declaration_of(self, meaning: _Meaning) -> Node | None:
        node = self._homes[meaning.top].types.get(meaning.top.rpartition(".")[2])
        for part in meaning.rest.split(".")[1:]:
            members = members_of(node) if node else ()
            node = next((member for _, name, member in members if name == part), None)
        return node

    def _find_members(
        self, file: JavaFile, declaration: Node, statics_only: bool, depth: int = 0
    ) -> set[tuple[str, str]]:
        """With those that it inherits from other types of the bot's."""
        found = {
            (kind, name)
            for kind, name, node in members_of(declaration)
            if not statics_only or _is_static(node)
        }
        if statics_only and declaration.type == "enum_declaration":
            found |= {("method", "values"), ("method", "valueOf")}
        for name in supertypes_of(declaration) if depth < 20 else ():
            paths = [line.path for line in file.imports if line.name == name]
            paths += [file.full_name(name), *(f"{line.path}.{name}" for line in file.imports)]
            meanings = filter(None, map(self._meaning_of, paths))
            for meaning in meanings:
                if node := self._declaration_of(meaning):
                    found |= self._members_in(
                        self._homes[meaning.top], node, statics_only, depth + 1
                    )
                    break
        return found

    def _is_declared_around(self, file: JavaFile, word: Node, key: tuple[str, str]) -> bool:
        for scope in file.document.ancestors(word, file.is_scope):
            is_type = scope.type in TYPE_SCOPES
            if is_type and key in self._members_in(file, scope, statics_only=False):
                return True
            if file.locals_in(scope).get(key, word.start_byte) < word.start_byte:
                return True
        return False

    def _is_enum_case(self, file: JavaFile, word: Node, meaning: _Meaning) -> bool:
        """Before Java 21 such a label must stay bare."""
        if file.document.parents[word].type != "switch_label":
            return False
        declaration = self._declaration_of(meaning)
        return declaration is not None and declaration.type == "enum_constant"

    def _rewritten(
        self, file: JavaFile, uses: list[_Use], names: dict[str, str], imports: dict[str, Import]
    ) -> str:
        document = file.document
        for node in file.header:
            document.remove(node)
        for declaration in file.types.values():
            for modifiers in (c for c in declaration.children if c.type == "modifiers"):
                for word in (c for c in modifiers.children if c.type == "public"):
                    document.remove(word)
        for use in uses:
            document.replace(use.first, names[use.meaning.top] + use.meaning.rest, through=use.last)
        for line in file.imports:
            if line.path in self._packages or self._meaning_of(line.path):
                continue
            if line == _ALL_OF_STRICT_MATH and self._has_both_maths:
                self._name_strict_math(file)
                continue
            key = str(line) if line.is_wildcard or line.is_static else line.name
            is_used = line.is_wildcard or line.name in map(text_of, file.words)
            if is_used and imports.setdefault(key, line) != line:
                for word in _bare(file, line.name):
                    document.replace(word, line.path)
        if self._sources.environment:
            _redirect_getenv(file)
        return document.edited().strip("\n") + "\n"

    def _name_strict_math(self, file: JavaFile) -> None:
        """One file cannot import all of both, since their members have the same names."""
        imported = self._imported_by(file)
        for name in set(filter(_MATH_MEMBER.fullmatch, map(text_of, file.words))):
            key = "value" if name.isupper() else "method", name
            for word in _bare(file, name):
                is_its = kind_of_use(file, word) == key[0] and key not in imported
                if is_its and not self._is_declared_around(file, word, key):
                    file.document.replace(word, f"StrictMath.{name}")


def _root_of(path: str, file: JavaFile) -> str:
    return dirname(path).removesuffix(file.package.replace(".", "/"))


def _redirect_getenv(file: JavaFile) -> None:
    """Java cannot change its own environment."""
    is_imported = any(line.path.startswith("java.lang.System") for line in file.imports)
    for word in _bare(file, "getenv") if is_imported else ():
        file.document.replace(word, "ArenaParameters.getenv")
    texts = list(map(text_of, file.words))
    for at, text in enumerate(texts):
        if text == "getenv" and texts[at - 2] == "System":
            first = at - 6 if texts[at - 3] == "." else at - 2
            file.document.replace(file.words[first], "ArenaParameters", through=file.words[at - 2])


def _bare(file: JavaFile, name: str) -> Iterator[Node]:
    for at, word in enumerate(file.words):
        if text_of(word) == name and file.words[at - 1].type != "." and kind_of_use(file, word):
            yield word


def _is_static(member: Node) -> bool:
    modifiers = [c.type for m in member.children if m.type == "modifiers" for c in m.children]
    is_by_nature = member.type in ("enum_constant", "constant_declaration", *TYPE_DECLARATIONS)
    return "private" not in modifiers and (is_by_nature or "static" in modifiers)
