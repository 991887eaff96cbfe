"""What a module of JavaScript or TypeScript declares, imports and exports."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Node

from referee.bundle.sources import Sources, beside
from referee.bundle.syntax import Document, field_text, text_of, walk

JAVASCRIPT_SUFFIXES = (".js", ".cjs", ".mjs")
TYPESCRIPT_SUFFIXES = (".ts", ".mts", ".cts")
#: The name of what `export default` gives where the text has none.
UNNAMED = "arenaDefault"
_SHORTHANDS = ("shorthand_property_identifier", "shorthand_property_identifier_pattern")
_NAMES = ("identifier", "type_identifier", *_SHORTHANDS)


class Reference(NamedTuple):
    #: As it is written, such as `./grid`.
    specifier: str
    #: An export's name; `*` is the whole module.
    name: str


class Module:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.document = parse_script(path, text, path.endswith(TYPESCRIPT_SUFFIXES))
        self.declared: set[str] = set()
        self.imports: dict[str, Reference] = {}
        #: Each is a name of its own, or passed on from another module.
        self.exports: dict[str, str | Reference] = {}
        self.star_exports: list[str] = []
        #: What it imports from, in order.
        self.specifiers: list[str] = []
        statements = self.document.root.named_children
        self.is_common_js = not any(s.type.endswith("port_statement") for s in statements)
        for statement in statements:
            if statement.type == "import_statement":
                self._read_import(statement)
            elif statement.type == "export_statement":
                self._read_export(statement)
            else:
                self.declared.update(_declared_by(statement))
        if path.endswith(".d.ts"):  # It exports all that it declares.
            self.exports = {name: name for name in self.declared} | self.exports

    @cached_property
    def names(self) -> list[Node]:
        """Every use or declaration of a name, outside the lists of imports and exports."""
        lists = ("import_statement", "export_clause", "namespace_export")
        nodes = walk(self.document.root, lambda node: node.type not in lists)
        return [node for node in nodes if node.type in _NAMES]

    def rename(self, node: Node, name: str) -> None:
        is_shorthand = node.type in _SHORTHANDS
        self.document.replace(node, f"{text_of(node)}: {name}" if is_shorthand else name)

    def _read_import(self, statement: Node) -> None:
        strings = [node for node in walk(statement) if node.type == "string"]
        self.specifiers.append(specifier := text_of(strings[0])[1:-1])
        for node in walk(statement):
            first = text_of(node.named_children[0]) if node.named_children else ""
            if node.type == "import_specifier":
                local = field_text(node, "alias") or first
                self.imports[local] = Reference(specifier, field_text(node, "name"))
            elif node.type in ("namespace_import", "import_require_clause"):
                self.imports[first] = Reference(specifier, "*")
            elif node.type == "import_clause" and node.named_children[0].type == "identifier":
                self.imports[first] = Reference(specifier, "default")

    def _read_export(self, statement: Node) -> None:
        specifier = field_text(statement, "source")[1:-1]
        self.specifiers += [specifier] if specifier else []
        kinds = {child.type: child for child in statement.children}
        declaration = statement.child_by_field_name("declaration")
        names = list(_declared_by(declaration)) if declaration else []
        if "default" in kinds:
            names = names or [UNNAMED]
            self.exports["default"] = names[0]
        elif "namespace_export" in kinds:
            self.exports[text_of(kinds["namespace_export"].children[-1])] = Reference(
                specifier, "*"
            )
        elif "export_clause" in kinds:
            for node in kinds["export_clause"].named_children:
                if name := field_text(node, "name"):
                    exported = Reference(specifier, name) if specifier else name
                    self.exports[field_text(node, "alias") or name] = exported
        elif specifier:
            self.star_exports.append(specifier)
        else:
            self.exports |= {name: name for name in names}
        self.declared.update(names)


def parse_script(path: str, text: str, is_typescript: bool) -> Document:
    typescript, javascript = (
        tree_sitter_typescript.language_typescript,
        tree_sitter_javascript.language,
    )
    grammar = typescript() if is_typescript else javascript()
    return Document(grammar, path, re.sub(r"\A#!.*", "", text))


def locate(sources: Sources, importer: str, specifier: str) -> str | None:
    """The bot's file that is meant; None for a package or a module of Node's."""
    places = [beside(importer, specifier)]
    is_typescript = importer.endswith(TYPESCRIPT_SUFFIXES)
    if not specifier.startswith("."):
        # TypeScript may count from a base folder, for which `@/` and `~/` often stand.
        name = re.sub(r"^[@~]/", "", specifier)
        depths = range(importer.count("/") + 1) if is_typescript else ()
        places = [beside(importer, "../" * depth + name) for depth in depths]
    endings = (".ts", ".d.ts", ".js", ".json") if is_typescript else (".js", ".cjs", ".json")
    paths = []
    for place in places:
        paths += [re.sub(r"\.([cm]?)js$", r".\1ts", place)] if is_typescript else []
        paths += [place, *(place + ending for ending in endings)]
        paths += [posixpath.join(place, f"index{ending}") for ending in endings]
    return sources.first_of(*paths)


def _declared_by(node: Node) -> Iterator[str]:
    if node.type in ("lexical_declaration", "variable_declaration"):
        for declarator in node.named_children:
            if pattern := declarator.child_by_field_name("name"):
                yield from _bound_by(pattern)
    elif node.type == "expression_statement" and node.named_children[0].type == "internal_module":
        yield from _declared_by(node.named_children[0])
    elif node.type.endswith(("_declaration", "_signature", "module")) and field_text(node, "name"):
        yield field_text(node, "name").partition(".")[0]


def _bound_by(pattern: Node) -> Iterator[str]:
    if pattern.type in _NAMES:
        yield text_of(pattern)
    elif inner := pattern.child_by_field_name("left") or pattern.child_by_field_name("value"):
        yield from _bound_by(inner)
    else:
        for child in pattern.named_children:
            yield from _bound_by(child)
