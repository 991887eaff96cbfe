"""Imagined bombs: what an enemy could do to me in the next few turns, and I to it.

The lookahead takes enemies for idle, and would follow a box into a dead end with one of them at
its mouth. Here one player, the hunter, walks and lays as it likes, and the other only flees. All
the cells that the prey might be in are judged at once, as a bit board.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from bots.hypersonic.forecast import Board, Forecast
from bots.hypersonic.protocol import Action, Player, Sight
from bots.hypersonic.search.clock import Deadline, OutOfTime
from engines.hypersonic.grid import holds, position, spread

#: Of an enemy farther away than this, only the bomb that it could lay at once is imagined.
_NEAR = 6


class Threats:
    def __init__(
        self, forecast: Forecast, sight: Sight, parameters: Mapping[str, float], deadline: Deadline
    ) -> None:
        self._forecast = forecast
        self._me = sight.me
        self._prey = [enemy for enemy in sight.enemies if holds(forecast.now.havens, enemy.cell)]
        self._hunters = sight.enemies
        self._deadline = deadline
        self._turns = int(parameters["imagined_turns"])
        self._decay = parameters["imagined_decay"]
        self._death = parameters["imagine_bombs"] * parameters["imagined_death"]
        self._trap = parameters["set_traps"] * parameters["trap"]
        self._known: dict[tuple[Board, Player, int], int] = {}

    def judge(self, actions: list[Action]) -> dict[Action, float]:
        """What to add to each action's score, from looking as far ahead as time allows."""
        risky: set[Action] = set()
        trapping: set[Action] = set()
        scores = dict.fromkeys(actions, 0.0)
        with suppress(OutOfTime):
            for turns in range(1, self._turns + 1):
                # Nothing is scored until the round is whole, so all actions are judged alike.
                new_risks = {one for one in set(actions) - risky if self._is_risky(one, turns)}
                new_traps = {one for one in set(actions) - trapping if self._traps(one, turns)}
                weight = self._decay ** (turns - 1)
                for action in new_risks:
                    scores[action] -= weight * self._death
                for action in new_traps:
                    scores[action] += weight * self._trap
                risky |= new_risks
                trapping |= new_traps
        return scores

    def _is_risky(self, action: Action, turns: int) -> bool:
        """Whether an enemy's bombs of the next so many turns could kill me."""
        if not self._death:
            return False
        now, after = self._forecast.now, self._after(action)
        return any(
            not holds(self._refuges(now, after, enemy, turns), action.cell)
            for enemy in self._within_reach(self._hunters, turns)
        )

    def _traps(self, action: Action, turns: int) -> bool:
        """Whether my bombs of the next so many turns could leave an enemy no way out."""
        if not self._trap:
            return False
        now, me = self._forecast.now, self._me
        hunter = Player(action.cell, me.stock + now.returned - action.lays, me.range)
        return any(
            not spread(1 << enemy.cell)
            & (now.open | 1 << enemy.cell)
            & self._secure(self._after(action), hunter, turns - 1)
            for enemy in self._within_reach(self._prey, turns)
        )

    def _within_reach(self, enemies: list[Player], turns: int) -> Iterator[Player]:
        my_x, my_y = position(self._me.cell)
        for enemy in enemies:
            x, y = position(enemy.cell)
            if turns == 1 or abs(x - my_x) + abs(y - my_y) <= _NEAR:
                yield enemy

    def _after(self, action: Action) -> Board:
        after = self._forecast.without_item(self._forecast.now.next, 1 << action.cell)
        if action.lays:
            return self._forecast.with_bomb(after, self._me.cell, self._me.range, True)
        return after

    def _secure(self, board: Board, hunter: Player, turns: int) -> int:
        """Where the prey can begin this turn and survive whatever the hunter does in so many."""
        if not turns:
            return board.havens
        key = board, hunter, turns
        cells = self._known.get(key)
        if cells is None:
            cells = board.leading_to(self._refuges(board, board.next, hunter, turns))
            self._known[key] = cells
        return cells

    def _refuges(self, board: Board, after: Board, hunter: Player, turns: int) -> int:
        """Where the prey can end this turn and be secure, not knowing the hunter's action."""
        self._deadline.check()
        forecast = self._forecast
        cell, stock, reach = hunter
        refuges = after.havens
        if holds(board.burning, cell):
            return refuges
        outcomes = [(after, stock)]
        if stock and holds(board.open, cell):
            outcomes.append((forecast.with_bomb(after, cell, reach, False), stock - 1))
        for near, bit in forecast.terrain.steps[cell]:
            if near == cell or bit & board.open:
                for outcome, left in outcomes:
                    later = forecast.without_item(outcome, bit) if bit & outcome.items else outcome
                    refuges &= self._secure(later, Player(near, left, reach), turns - 1)
        return refuges
