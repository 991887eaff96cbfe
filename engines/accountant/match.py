"""One match: the order of a turn, and the counts behind the score."""

from __future__ import annotations

from typing import NamedTuple

from engines.accountant import rules
from engines.accountant.protocol import Move, Shoot
from engines.accountant.rules import Board, Enemy, Spot, squared_distance
from engines.contract import Event


class Shot(NamedTuple):
    enemy_id: int
    spot: Spot
    damage: int
    is_fatal: bool


class Match:
    def __init__(self, start: Board) -> None:
        self.start = start
        self.board = start
        self.total_life = sum(enemy.life for enemy in start.enemies.values())
        self.turn = 1
        self.shots = 0
        #: `cleared`, `data lost`, `killed` or `fault`, once the match is over.
        self.ending: str | None = None
        self.events: list[Event] = []
        self.last_shot: Shot | None = None
        self.trail = [start.wolff]

    @property
    def kills(self) -> int:
        return len(self.start.enemies) - len(self.board.enemies)

    @property
    def survived(self) -> bool:
        return self.ending not in ("killed", "fault")

    @property
    def bonus(self) -> int:
        data_points = len(self.board.data_points)
        return rules.bonus(data_points, self.total_life, self.shots) if self.survived else 0

    @property
    def score(self) -> int:
        """What the match is worth if it ends as it stands."""
        if not self.survived:
            return 0
        return rules.score(len(self.board.data_points), self.kills, self.total_life, self.shots)

    def forfeit(self) -> None:
        self.ending = "fault"
        self.last_shot = None

    def play(self, command: Move | Shoot) -> None:
        """Resolve a turn. A shot must name a living enemy."""
        self.last_shot = None
        self._move_everyone(command)
        self._catch_wolff()
        if self.ending:
            return
        if isinstance(command, Shoot):
            self._shoot(command.enemy_id)
        self._take_data_points()
        if not self.board.enemies:
            self.ending = "cleared"
        elif not self.board.data_points:
            self.ending = "data lost"
        else:
            self.turn += 1

    def _move_everyone(self, command: Move | Shoot) -> None:
        wolff, data_points, enemies = self.board
        targets = data_points.values()
        moved = {
            enemy_id: Enemy(rules.step(spot, rules.nearest(spot, targets), rules.ENEMY_SPEED), life)
            for enemy_id, (spot, life) in enemies.items()
        }
        if isinstance(command, Move):
            wolff = rules.clamp(rules.step(wolff, command.target, rules.WOLFF_SPEED))
            self.trail.append(wolff)
        self.board = Board(wolff, data_points, moved)

    def _catch_wolff(self) -> None:
        wolff = self.board.wolff
        for enemy_id, enemy in self.board.enemies.items():
            if squared_distance(wolff, enemy.spot) <= rules.KILL_RADIUS**2:
                self.ending = "killed"
                self.events.append(Event(self.turn, f"enemy {enemy_id} kills Wolff"))
                return

    def _shoot(self, enemy_id: int) -> None:
        enemies = self.board.enemies
        spot, life = enemies[enemy_id]
        damage = rules.damage(squared_distance(self.board.wolff, spot))
        self.shots += 1
        self.last_shot = Shot(enemy_id, spot, damage, is_fatal=damage >= life)
        if damage >= life:
            del enemies[enemy_id]
            self.events.append(Event(self.turn, f"Wolff kills enemy {enemy_id}"))
        else:
            enemies[enemy_id] = Enemy(spot, life - damage)

    def _take_data_points(self) -> None:
        takers = {enemy.spot: enemy_id for enemy_id, enemy in self.board.enemies.items()}
        if takers.keys().isdisjoint(self.board.data_points.values()):
            return
        kept = {}
        for point_id, spot in self.board.data_points.items():
            if spot in takers:
                text = f"enemy {takers[spot]} takes data point {point_id}"
                self.events.append(Event(self.turn, text))
            else:
                kept[point_id] = spot
        self.board = self.board._replace(data_points=kept)
