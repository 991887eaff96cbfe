"""What reports and replays say about a match."""

from __future__ import annotations

from engines.contract import Event, Fact
from engines.olymbits.arcade import GOLD, GOLD_POINTS, MEDALS, SILVER, Arcade


def medal_facts(arcade: Arcade, seat: int) -> dict[str, Fact]:
    """The seat's medals on each machine, and the machine that holds its product down most."""
    facts: dict[str, Fact] = {}
    factors = {}
    for name, counts in zip(arcade.machine_names(), arcade.medals[seat], strict=True):
        prefix = name.replace(" ", "_")
        for medal, count in zip(MEDALS, counts, strict=True):
            facts[f"{prefix}_{medal}"] = count
        factors[name] = GOLD_POINTS * counts[GOLD] + counts[SILVER]
    facts["weakest_game"] = min(factors, key=factors.__getitem__)
    return facts


def events(arcade: Arcade, fault_turns: dict[int, int]) -> list[Event]:
    names = arcade.machine_names()
    found = [Event(turn, f"seat {seat} is out of play") for seat, turn in fault_turns.items()]
    for turn, machine, podium in arcade.podiums:
        best_first = sorted((medal, seat) for seat, medal in enumerate(podium))
        winners = ", ".join(f"seat {seat} {MEDALS[medal]}" for medal, seat in best_first)
        found.append(Event(turn, f"{names[machine]}: {winners}"))
    return sorted(found, key=lambda event: event.turn)
