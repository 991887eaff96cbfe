"""From a game's name to its entry: a shipped game, or one that `arena.toml` adds."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from engines.contract import Game
from engines.options import suggest
from engines.registry import SHIPPED_GAMES, load_game
from referee.config.plan import GameEntry, GameKind, OutsideRules
from referee.config.project import Project
from referee.config.rules import load_rules
from referee.errors import UsageError
from referee.programs.describe import from_command
from referee.programs.install import Installer
from referee.programs.program import Launch, Program
from referee.programs.recipes import split_command
from referee.programs.shipped import parameter_text
from referee.programs.snapshot import snapshot_source
from referee.programs.startable import CannotStart

if TYPE_CHECKING:
    from referee.config.schema import GameTable

ENTRY_POINT_GROUP = "arena.games"


class ReadyGame(NamedTuple):
    """A game that can be played or replayed on this machine."""

    entry: GameEntry
    launch: Launch | None
    #: None where the rules are another program's.
    rules: Game | None


def game_names(project: Project) -> list[str]:
    return list(dict.fromkeys([*SHIPPED_GAMES, *project.games]))


def choose_game(project: Project, given: str | None, installer: Installer) -> ReadyGame:
    name = given.lower() if given else project.game
    if name is None:
        names = ", ".join(game_names(project))
        raise UsageError(f"name a game with -g, or with `game` in arena.toml: {names}")
    if name in project.games:
        try:
            return _added_game(project, name, installer)
        except (CannotStart, UsageError) as error:
            raise project.error_at(("games", name), str(error)) from None
    if name not in SHIPPED_GAMES:
        cause = f"unknown game {name!r}{suggest(name, game_names(project))}"
        raise UsageError(cause) if given else project.error_at(("game",), cause)
    rules = load_game(name)
    return ReadyGame(GameEntry(name, "shipped", rules.seats, rules.rules_version), None, rules)


def ready_stored_game(entry: GameEntry, installer: Installer) -> ReadyGame:
    """The game as a stored run had it; refused if its rules have changed since."""
    launch = install_game(entry, installer)
    rules = load_rules(entry, launch) if entry.has_engine else None
    if rules is not None and rules.rules_version != entry.rules_version:
        raise UsageError(
            f"this was played under version {entry.rules_version} of the rules of {entry.name}, "
            f"and the engine now has version {rules.rules_version}"
        )
    return ReadyGame(entry, launch, rules)


def install_game(entry: GameEntry, installer: Installer) -> Launch | None:
    return installer.install_program(entry.name, entry.program) if entry.program else None


def _added_game(project: Project, name: str, installer: Installer) -> ReadyGame:
    table = project.games[name]
    folder = Path(os.path.abspath(project.root / Path(table.folder or "").expanduser()))
    if table.engine is None:
        entry = _outside_entry(project, name, table, folder)
        return ready_stored_game(entry, installer)
    entry = _engine_entry(project, name, table.engine, folder)
    launch = install_game(entry, installer)
    rules = load_rules(entry, launch)
    entry = replace(entry, seats=rules.seats, rules_version=rules.rules_version)
    return ReadyGame(entry, launch, rules)


def _engine_entry(project: Project, name: str, engine: str, folder: Path) -> GameEntry:
    place, _, attribute = engine.partition(":")
    if not place.lower().endswith(".py"):
        return GameEntry(name, "python", (), target=_entry_point(engine))
    file = Path(os.path.abspath(folder / place))
    snapshot = snapshot_source(file, project.recipes.for_file(file))
    program = Program(
        ("{python}", "{dir}/{source}"),
        files=snapshot.files,
        source=snapshot.path_of(file),
        folder=str(folder),
        origin=str(snapshot.root),
    )
    return GameEntry(name, "python", (), program=program, target=f":{attribute}")


def _entry_point(name: str) -> str:
    from importlib.metadata import entry_points

    installed = entry_points(group=ENTRY_POINT_GROUP)
    if name not in installed.names:
        hint = suggest(name, installed.names)
        raise UsageError(
            f"{name!r} is no .py file, nor an entry point in {ENTRY_POINT_GROUP}{hint}"
        )
    return installed[name].value


def _outside_entry(project: Project, name: str, table: GameTable, folder: Path) -> GameEntry:
    commands: dict[GameKind, str | None] = {
        "brutaltester": table.brutaltester,
        "brutaltester-old": table.brutaltester_old,
        "script": table.script,
    }
    kind, command = next((kind, text) for kind, text in commands.items() if text is not None)
    program = from_command(split_command(command), folder, project.recipes)
    environment = {key: parameter_text(value) for key, value in table.environment.items()}
    settings: dict[str, Any] = table.model_dump(
        include={"match_timeout_s", "first_turn_ms", "turn_ms"}, exclude_none=True
    )
    for key in ("seed_arguments", "option_arguments"):
        if (words := getattr(table, key)) is not None:
            settings[key] = split_command(words) if words.strip() else ()
    return GameEntry(
        name,
        kind,
        tuple(table.seats),
        table.rules_version,
        replace(program, environment=environment),
        outside=OutsideRules(**settings),
    )
