"""The names that C and C++ sources define, and which of them each source keeps to itself."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import tree_sitter_cpp
from tree_sitter import Node

from referee.bundle.syntax import Document, field_text, text_of

_TYPES = {"struct_specifier", "class_specifier", "union_specifier", "enum_specifier"}
_CONTAINERS = {"declaration_list", "linkage_specification", "template_declaration"}
_DECLARATIONS = {"declaration", "function_definition", "type_definition"}


class Definition(NamedTuple):
    name: str
    #: Another source may then use the name for something else.
    is_private: bool
    #: What tells it from others of that name, if no other source may define it too.
    signature: str = ""


def definitions_in(path: str, text: str, is_cpp: bool) -> list[Definition]:
    root = Document(tree_sitter_cpp.language(), path, text).root
    private = {"static", "const", "constexpr"} if is_cpp else {"static"}
    return list(_definitions(root, private, is_hidden=False))


def _definitions(scope: Node, private: set[str], is_hidden: bool) -> Iterator[Definition]:
    for node in scope.named_children:
        if node.type == "namespace_definition":
            yield from _definitions(node, private, is_hidden or not field_text(node, "name"))
        elif node.type in _CONTAINERS or node.type.startswith(("preproc_if", "preproc_el")):
            yield from _definitions(node, private, is_hidden)
        elif node.type == "alias_declaration":
            yield Definition(field_text(node, "name"), True)
        elif node.type in _TYPES:
            yield from _type_names(node)
        elif node.type in _DECLARATIONS:
            yield from _declared(node, private, is_hidden or node.type == "type_definition")


def _declared(node: Node, private: set[str], is_hidden: bool) -> Iterator[Definition]:
    if (kind := node.child_by_field_name("type")) and kind.type in _TYPES:
        yield from _type_names(kind)
    words = {text_of(child) for child in node.children if child.type.endswith("fier")}
    for declarator in node.children_by_field_name("declarator"):
        wrappers, signature = set(), ""
        while declarator.type.endswith("declarator") and declarator.named_children:
            wrappers.add(declarator.type)
            signature = text_of(declarator) if declarator.type == "function_declarator" else ""
            inner = declarator.child_by_field_name("declarator")
            declarator = inner or declarator.named_children[-1]
        # A constant is private, but not what returns or points to one.
        is_plain = not wrappers & {"function_declarator", "pointer_declarator"}
        is_private = is_hidden or bool(words & private - (set() if is_plain else {"const"}))
        is_announcement = node.type == "declaration" and (
            bool(signature) or ("init_declarator" not in wrappers and "extern" in words)
        )
        name = text_of(declarator)
        if "::" in name or "extern" in words:
            is_private = False
        is_unique = not (is_private or is_announcement or "inline" in words)
        yield Definition(name, is_private, "".join((signature or name).split()) * is_unique)


def _type_names(node: Node) -> Iterator[Definition]:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if body is None:
        return
    if name is not None and name.type == "type_identifier":
        yield Definition(text_of(name), True)
    if not any(child.type in ("class", "struct") for child in node.children):
        values = (child for child in body.named_children if child.type == "enumerator")
        yield from (Definition(field_text(value, "name"), True) for value in values)
