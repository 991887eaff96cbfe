"""What a Java file declares and imports, and what a name means at a place in it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

import tree_sitter_java
from tree_sitter import Node

from referee.bundle.syntax import Document, field_text, text_of, walk

TYPE_DECLARATIONS = {
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "annotation_type_declaration",
}
TYPE_SCOPES = {*TYPE_DECLARATIONS, "object_creation_expression"}
_HEADER = ("package_declaration", "import_declaration")


class Import(NamedTuple):
    #: Without the `.*`.
    path: str
    is_static: bool
    is_wildcard: bool

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    def __str__(self) -> str:
        return f"import {'static ' * self.is_static}{self.path}{'.*' * self.is_wildcard};\n"


class JavaFile:
    def __init__(self, path: str, text: str) -> None:
        self.document = parse_java(path, text)
        top = self.document.root.named_children
        self.header = [node for node in top if node.type in _HEADER]
        packages = (node for node in self.header if node.type == "package_declaration")
        self.package = next(map(_path_in, packages), "")
        self.imports = [_import(node) for node in self.header if node.type == "import_declaration"]
        self.types = {field_text(n, "name"): n for n in top if n.type in TYPE_DECLARATIONS}
        self.locals_in = cache(_locals_in)

    @cached_property
    def words(self) -> list[Node]:
        """Its names and the dots between them, in order, with all its other tokens."""
        nodes = walk(self.document.root, lambda node: node.type not in _HEADER)
        return [n for n in nodes if not n.child_count and not n.type.endswith("comment")]

    def is_scope(self, node: Node) -> bool:
        return node.type in TYPE_SCOPES or bool(self.locals_in(node))

    def full_name(self, name: str) -> str:
        return f"{self.package}.{name}" if self.package else name


def parse_java(path: str, text: str) -> Document:
    return Document(tree_sitter_java.language(), path, text)


def kind_of_use(file: JavaFile, word: Node) -> str | None:
    """`type`, `method` or `value`; None if the word refers to nothing in scope."""
    if word.type not in ("identifier", "type_identifier"):
        return None
    parent = file.document.parents[word]
    if word.type == "type_identifier" or parent.type.endswith("annotation"):
        return "type"
    if word == parent.child_by_field_name("name"):
        if parent.type in TYPE_DECLARATIONS or parent.type.endswith("constructor_declaration"):
            return "type"
        return "method" if parent.type == "method_invocation" else None
    is_label = parent.type in ("labeled_statement", "break_statement", "continue_statement")
    return None if is_label or word == parent.child_by_field_name("key") else "value"


def members_of(declaration: Node) -> Iterator[tuple[str, str, Node]]:
    """The kind, name and node of each that the type itself declares."""
    if parameters := declaration.child_by_field_name("parameters"):
        yield from (("value", field_text(p, "name"), p) for p in parameters.named_children)
    for body in declaration.named_children:
        if body.type.endswith("_body"):
            inner = walk(body, lambda n: n.type.endswith(("_body", "_body_declarations")))
            for node in inner:
                yield from ((kind, name, node) for kind, name in _declared_by(node))


def _locals_in(scope: Node) -> dict[tuple[str, str], int]:
    """By kind and name, all that a block, method, loop or lambda declares, and after which byte."""
    found: dict[tuple[str, str], int] = {}
    for child in reversed(scope.named_children) if scope.type != "program" else ():
        is_list = child.type in ("formal_parameters", "resource_specification")
        for node in child.named_children if is_list else [child]:
            found |= dict.fromkeys(_declared_by(node), child.start_byte)
        if child.type == "type_parameters":
            parameters = (p for p in child.named_children if p.named_children)
            found |= {("type", text_of(p.named_children[0])): -1 for p in parameters}
    if scope.type == "enhanced_for_statement":
        found["value", field_text(scope, "name")] = -1
    if scope.type == "lambda_expression":
        names = walk(scope.children[0])
        found |= {("value", text_of(node)): -1 for node in names if node.type == "identifier"}
    return found


def supertypes_of(declaration: Node) -> list[str]:
    lists = ("superclass", "super_interfaces", "extends_interfaces")
    clauses = (child for child in declaration.named_children if child.type in lists)
    nodes = (n for c in clauses for n in walk(c, lambda n: n.type != "type_arguments"))
    return [text_of(node) for node in nodes if node.type == "type_identifier"]


def _declared_by(node: Node) -> Iterator[tuple[str, str]]:
    if node.type in TYPE_DECLARATIONS:
        yield "type", field_text(node, "name")
    elif node.type == "method_declaration":
        yield "method", field_text(node, "name")
    elif node.type in ("formal_parameter", "catch_formal_parameter", "resource", "enum_constant"):
        yield "value", field_text(node, "name")
    else:
        declarators = (c for c in node.named_children if c.type == "variable_declarator")
        yield from (("value", field_text(declarator, "name")) for declarator in declarators)


def _path_in(node: Node) -> str:
    paths = (c for c in node.named_children if c.type in ("identifier", "scoped_identifier"))
    return "".join(text_of(next(paths, None)).split())


def _import(node: Node) -> Import:
    kinds = {child.type for child in node.children}
    return Import(_path_in(node), "static" in kinds, "asterisk" in kinds)
