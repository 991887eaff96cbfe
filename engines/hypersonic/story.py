"""What happened in a match, in words for reports and replays."""

from engines.contract import Event
from engines.hypersonic.rules import Player, State


def fate(player: Player) -> str:
    """One of a few phrases, by which a report can group matches."""
    if player.out_in is None:
        return "survived"
    if player.fault:
        return player.fault
    return "own bomb" if player.killers == (player.seat,) else "enemy bomb"


def cause_of_exit(player: Player) -> str:
    if player.fault:
        return f"a fault ({player.fault})"
    owners = ["its own" if seat == player.seat else f"seat {seat}'s" for seat in player.killers]
    return " and ".join(owners) + (" bombs" if len(owners) > 1 else " bomb")


def decisive_moments(state: State) -> list[Event]:
    events = [
        Event(player.out_in, f"seat {player.seat} is put out by {cause_of_exit(player)}")
        for player in state.players
        if player.out_in is not None
    ]
    if state.last_box_turn is not None:
        events.append(Event(state.last_box_turn, "the last box falls"))
    return sorted(events, key=lambda event: event.turn)
