"""The shipped games by name. Each is imported only when it is asked for."""

from __future__ import annotations

from importlib import import_module

from engines.contract import Game

SHIPPED_GAMES = ("wondev-woman", "olymbits", "hypersonic", "accountant", "coderacing")


def load_game(name: str) -> Game:
    """A shipped game. Raises `KeyError` for any other name."""
    if name not in SHIPPED_GAMES:
        raise KeyError(name)
    game: Game = import_module(f"engines.{name.replace('-', '_')}.game").GAME
    return game
