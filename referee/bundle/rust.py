"""Rust: modules written in where they are declared, and the project's libraries as modules."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

import tree_sitter_rust
from tree_sitter import Node

from referee.bundle.sources import CannotBundle, Sources, beside
from referee.bundle.squeeze import squeeze
from referee.bundle.syntax import (
    BUNDLE,
    Document,
    field_text,
    is_comment,
    line_of,
    text_of,
    walk,
)
from referee.errors import UsageError
from referee.programs.cargo import read_manifest

_LITERALS = {"string_literal", "raw_string_literal", "char_literal", "lifetime", "label"}
_INCLUDES = {"include", "include_str", "include_bytes"}


class _Crate(NamedTuple):
    root: str
    #: The module that stands for it; empty for the bot itself.
    name: str
    features: frozenset[str]


def bundle_rust(sources: Sources) -> str:
    return _Joiner(sources).joined()


def strip_rust(text: str) -> str:
    return squeeze(_parsed(BUNDLE, text).tokens(_LITERALS)) + "\n"


class _Joiner:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._libraries: dict[str, _Crate] = {}
        self._wanted: list[_Crate] = []
        self._exported_macros: list[str] = []
        self._bot = _Crate(sources.main, "", frozenset())
        for path in sorted(sources.ending_in("cargo.toml"), key=len):
            try:
                manifest = read_manifest(sources.text(path))
            except ValueError as error:
                raise UsageError(f"{path}: {error}") from None
            features = manifest.default_features
            if sources.main.startswith(path.removesuffix("Cargo.toml")):
                self._bot = self._bot._replace(features=features)
            root = sources.first_of(beside(path, manifest.lib.path or "src/lib.rs"))
            if manifest.package and root not in (None, sources.main):
                name = (manifest.lib.name or manifest.package.name).replace("-", "_")
                self._libraries[name] = _Crate(str(root), name, features)

    def joined(self) -> str:
        parts = [self._file(self._bot, self._bot.root, posixpath.dirname(self._bot.root), ())]
        for library in self._wanted:
            self._exported_macros = []
            code = self._file(library, library.root, posixpath.dirname(library.root), ())
            parts.append(f"pub mod {library.name} {{\n{code}{''.join(self._exported_macros)}}}\n")
        return "".join(parts)

    def _file(self, crate: _Crate, path: str, folder: str, opened: tuple[str, ...]) -> str:
        """`folder` is where the files of its modules lie."""
        if path in opened:
            raise CannotBundle(path, 1, "it is a module of itself")
        document = _parsed(path, self._sources.text(path))
        for node in walk(document.root, lambda n: not _is_for_tests(document, n)):
            if _is_for_tests(document, node):
                document.remove(_attributes_of(document, node)[-1], through=node)
            elif node.type == "mod_item" and node.child_by_field_name("body") is None:
                self._write_module(document, node, crate, path, folder, (*opened, path))
            elif node.type == "extern_crate_declaration":
                self._replace_extern(document, node)
            elif node.type in ("identifier", "crate", "metavariable"):
                self._rewrite_name(document, node, crate, path)
        if path == self._sources.main:
            self._fix_environment(document)
        if crate.name:
            self._move_exported_macros(document)
        return document.edited().removesuffix("\n") + "\n"

    def _write_module(
        self,
        document: Document,
        node: Node,
        crate: _Crate,
        path: str,
        folder: str,
        opened: tuple[str, ...],
    ) -> None:
        name, outer = (
            field_text(node, "name").removeprefix("r#"),
            _enclosing_modules(document, node),
        )
        place = posixpath.join(folder, *outer, name)
        candidates = [f"{place}.rs", f"{place}/mod.rs"]
        for attribute in _attributes_of(document, node):
            if given := re.fullmatch(r'#\[\s*path\s*=\s*"(.*)"\s*]', text_of(attribute)):
                candidates = [beside(place if outer else path, given[1])]
                place = posixpath.dirname(candidates[0])
                document.remove(attribute)
        if file := self._sources.first_of(*candidates):
            document.replace(node.children[-1], f" {{\n{self._file(crate, file, place, opened)}}}")
        elif not any("cfg" in text_of(attribute) for attribute in _attributes_of(document, node)):
            raise CannotBundle(path, line_of(node), f"the version has no file {candidates[0]}")

    def _replace_extern(self, document: Document, node: Node) -> None:
        name, alias = field_text(node, "name"), field_text(node, "alias")
        if name in self._libraries:
            self._want(name)
            attributes = _attributes_of(document, node)
            used = f"use crate::{name} as {alias};" if alias else ""
            if any("macro_use" in text_of(attribute) for attribute in attributes):
                used += f"use crate::{name}::*;"
            document.replace([node, *attributes][-1], used, through=node)

    def _rewrite_name(self, document: Document, node: Node, crate: _Crate, path: str) -> None:
        """By its neighbours, which serves within a macro's arguments too."""
        name = text_of(node)
        if name not in ("crate", "$crate", "feature", *_INCLUDES, *self._libraries):
            return
        before, after = _neighbour(document, node, -1), _neighbour(document, node, 1)
        starts_path = text_of(after) == "::" and text_of(before) != "::"
        if name in ("crate", "$crate") and crate.name and starts_path:
            document.insert_after(node, f"::{crate.name}")
        elif name in self._libraries and name != crate.name:
            if starts_path or (text_of(before), text_of(after)) == ("use", "as"):
                self._want(name)
                document.replace(node, f"crate::{name}")
        elif after and (operand := next(_named_siblings(document, after, 1), None)):
            if (name, text_of(after)) == ("feature", "="):
                if text_of(operand).strip('"') in crate.features:
                    document.replace(node, "all()", through=operand)
            elif name in _INCLUDES and text_of(after) == "!":
                self._write_included(document, node, operand, path)

    def _write_included(self, document: Document, macro: Node, arguments: Node, path: str) -> None:
        named = re.fullmatch(r'\(\s*"(.*)"\s*,?\s*\)', text_of(arguments))
        if (file := named and self._sources.first_of(beside(path, named[1]))) is None:
            return
        content, last = self._sources.files[file], arguments
        if text_of(macro) == "include_bytes":
            text = _byte_string(content)
        elif text_of(macro) == "include_str":
            text = _string(content.decode(errors="replace"))
        else:
            text = self._sources.text(file) + "\n"
            # Items take no semicolon after them, and an expression keeps its own.
            after = _neighbour(document, arguments, 1)
            is_statement = text_of(_neighbour(document, macro, -1)) in ("", ";", "{", "}", "]")
            last = after if after and text_of(after) == ";" and is_statement else arguments
        document.replace(macro, text, through=last)

    def _want(self, name: str) -> None:
        if self._libraries[name] not in self._wanted:
            self._wanted.append(self._libraries[name])

    def _move_exported_macros(self, document: Document) -> None:
        """Others look for them at the library's top, which is no longer the crate's."""
        for node in walk(document.root):
            attributes = _attributes_of(document, node) if node.type == "macro_definition" else []
            for attribute in attributes:
                if "macro_export" in text_of(attribute):
                    document.remove(attribute)
                    name = field_text(node, "name")
                    copy = document.edited(node).replace(name, f"arena_{name}", 1)
                    self._exported_macros.append(
                        f"{copy}\npub(crate) use arena_{name} as {name};\n"
                    )

    def _fix_environment(self, document: Document) -> None:
        calls = "".join(
            f" std::env::set_var({_string(name)}, {_string(value)});"
            for name, value in self._sources.environment.items()
        )
        for node in document.root.children if calls else ():
            body = node.child_by_field_name("body")
            if node.type == "function_item" and field_text(node, "name") == "main" and body:
                opening = [c for c in body.children if c.type in ("{", "inner_attribute_item")]
                statement = f"\n    #[allow(unused_unsafe)] unsafe {{{calls} }}"
                document.insert_after(opening[-1], statement)


def _parsed(path: str, text: str) -> Document:
    return Document(tree_sitter_rust.language(), path, text)


def _attributes_of(document: Document, node: Node) -> list[Node]:
    """With the comments among and above them, the nearest first."""
    return list(takewhile(_is_attribute, _named_siblings(document, node, -1)))


def _is_attribute(node: Node) -> bool:
    return node.type == "attribute_item" or text_of(node).startswith(("///", "/**"))


def _named_siblings(document: Document, node: Node, side: int) -> Iterator[Node]:
    return (sibling for sibling in document.siblings(node, side) if sibling.is_named)


def _is_for_tests(document: Document, node: Node) -> bool:
    if node.type not in ("mod_item", "function_item", "use_declaration", "impl_item"):
        return False
    return any(text_of(a) in ("#[cfg(test)]", "#[test]") for a in _attributes_of(document, node))


def _enclosing_modules(document: Document, node: Node) -> list[str]:
    return [field_text(outer, "name") for outer in document.ancestors(node, _is_module)][::-1]


def _is_module(node: Node) -> bool:
    return node.type == "mod_item"


def _neighbour(document: Document, node: Node, side: int) -> Node | None:
    """The token before or after it."""
    return next(
        (leaf for leaf in _leaves_beside(document, node, side) if not is_comment(leaf)), None
    )


def _leaves_beside(document: Document, node: Node, side: int) -> Iterator[Node]:
    while node in document.parents:
        sibling = next(document.siblings(node, side), None)
        node = leaf = sibling or document.parents[node]
        while sibling and leaf.children and not is_comment(leaf):
            leaf = leaf.children[0 if side > 0 else -1]
        if sibling:
            yield leaf


def _string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\r", "\\r") + '"'


def _byte_string(content: bytes) -> str:
    plain = (chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\x{b:02x}" for b in content)
    return f'b"{"".join(plain)}"'
