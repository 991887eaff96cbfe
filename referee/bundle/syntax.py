"""Reading a source with tree-sitter, and changing parts of it while the rest stays as written."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from functools import cached_property
from time import thread_time

from tree_sitter import Language, Node, Parser

from referee.bundle.sources import CannotBundle
from referee.bundle.squeeze import Token

#: Stands for the path of a text that was joined from many files.
BUNDLE = "the bundle"
#: CPU time for a parse, and more for each byte. Sound code takes under a tenth of it.
_PATIENCE_S, _PATIENCE_S_A_BYTE = 1.0, 1e-5
_PIECE_BYTES = 256


class Document:
    def __init__(self, grammar: object, path: str, text: str) -> None:
        self._content = text.encode()
        parser = Parser(Language(grammar))
        _refuse_if_slow(parser, path, self._content)
        self.root = parser.parse(self._content).root_node
        self._edits: list[tuple[int, int, str]] = []
        self._shortcuts: dict[Callable[[Node], bool], dict[Node, Node]] = {}

    @cached_property
    def parents(self) -> dict[Node, Node]:
        """`Node.parent` searches from the root, which is slow for every word of a long sum."""
        return {child: node for node in walk(self.root) for child in node.children}

    @cached_property
    def _places(self) -> dict[Node, tuple[list[Node], int]]:
        families = (node.children for node in walk(self.root))
        return {child: (family, at) for family in families for at, child in enumerate(family)}

    def siblings(self, node: Node, side: int) -> Iterator[Node]:
        """Before it (-1) or after it (1), the nearest first. `Node.next_sibling` searches too."""
        family, at = self._places.get(node, ([], 0))
        while 0 <= (at := at + side) < len(family):
            yield family[at]

    def ancestors(self, node: Node, is_wanted: Callable[[Node], bool]) -> Iterator[Node]:
        """The nearest first. The way past the others is kept for the next word of a long sum."""
        shortcuts, passed = self._shortcuts.setdefault(is_wanted, {}), []
        while node in self.parents:
            passed.append(node)
            node = shortcuts.get(node) or self.parents[node]
            if is_wanted(node):
                shortcuts.update(dict.fromkeys(passed, node))
                passed.clear()
                yield node
        shortcuts.update(dict.fromkeys(passed, node))

    def replace(self, node: Node, text: str, *, through: Node | None = None) -> None:
        """An edit hides those within it."""
        self._edits.append((node.start_byte, (through or node).end_byte, text))

    def remove(self, node: Node, *, through: Node | None = None) -> None:
        """With the space or line end that follows."""
        end = (through or node).end_byte
        self._edits.append((node.start_byte, end + self._content[end : end + 1].isspace(), ""))

    def insert_after(self, node: Node, text: str) -> None:
        self._edits.append((node.end_byte, node.end_byte, text))

    def edited(self, node: Node | None = None) -> str:
        at, stop = (node.start_byte, node.end_byte) if node else (0, len(self._content))
        parts = []
        # At one place, insertions come first, and then the widest edit.
        for start, end, text in sorted(self._edits, key=lambda e: (e[0], e[1] > e[0], -e[1])):
            if at <= start and end <= stop:
                parts += [self._content[at:start].decode(), text]
                at = end
        return "".join([*parts, self._content[at:stop].decode()])

    def tokens(self, whole: Container[str]) -> Iterator[Token]:
        """All but the comments. Nodes of the types in `whole` are not taken apart."""
        at = 0
        for node in walk(self.root, lambda n: n.type not in whole and not is_comment(n)):
            is_token = node.type in whole or not node.child_count
            if is_token and not is_comment(node) and node.end_byte > node.start_byte:
                yield Token(self._content[at : node.start_byte].decode(), text_of(node))
                at = node.end_byte


def _refuse_if_slow(parser: Parser, path: str, content: bytes) -> None:
    """Recovering from hundreds of syntax errors in one statement can take tree-sitter hours.

    It can be stopped only when it asks for more text, and a tree that was read so is slow to use.
    """
    deadline = thread_time() + _PATIENCE_S + _PATIENCE_S_A_BYTE * len(content)
    reached = 0

    def read(at: int, _: object) -> bytes:
        nonlocal reached
        if thread_time() > deadline:
            return b""
        reached = at
        return content[at : at + _PIECE_BYTES]

    try:
        parser.parse(read)
    except SystemError as error:
        # It reads on after Ctrl-C has raised in `read`, and Python objects to that.
        first: BaseException = error
        while first.__cause__:
            first = first.__cause__
        raise first from None
    if thread_time() > deadline:
        cause = "it takes too long to read up to here; look for a run of syntax errors"
        raise CannotBundle(path, content.count(b"\n", 0, reached) + 1, cause)


def walk(root: Node, enters: Callable[[Node], bool] = lambda _: True) -> Iterator[Node]:
    """In the order of the text, and without recursion, since a long sum is a deep tree."""
    unseen = [root]
    while unseen:
        yield (node := unseen.pop())
        if enters(node):
            unseen += reversed(node.children)


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def field_text(node: Node, name: str) -> str:
    return text_of(node.child_by_field_name(name))


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def is_comment(node: Node) -> bool:
    return node.type.endswith("comment")
