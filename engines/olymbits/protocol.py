"""The grammar of a reply."""

from __future__ import annotations

import re

from engines.contract import InvalidReply

KEY_WORDS = ("UP", "DOWN", "LEFT", "RIGHT")
#: Nearly every reply is one of these, so they are looked up before any pattern is tried.
PLAIN_REPLIES = {word: word[0] for word in KEY_WORDS}
_REPLY = re.compile(rf"(?:{'|'.join(KEY_WORDS)})(?:[ \t\v\f]|\Z)", re.ASCII | re.IGNORECASE)


def read_key(reply: str) -> str:
    """The initial of the reply's key. Raises `InvalidReply`."""
    if not _REPLY.match(reply):
        raise InvalidReply(
            "expected UP, DOWN, LEFT or RIGHT at the very start of the line,"
            " with a space before any further text"
        )
    return reply[0].upper()
