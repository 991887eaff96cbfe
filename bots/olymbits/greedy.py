"""Looks one step ahead in each mini-game, and listens most to those where it has few points."""

from random import Random

from bots.environment import bot_seed
from bots.olymbits.protocol import Machine, name_games, parse_machines, read_turns, send

STRIDES = {"L": 1, "D": 2, "U": 2, "R": 3}
DIRECTIONS = {"U": (0, -1), "D": (0, 1), "L": (-1, 0), "R": (1, 0)}


def hurdles_gain(machine: Machine, seat: int, key: str) -> float:
    position, stun = machine.registers[seat], machine.registers[3 + seat]
    if stun:
        return 0
    target = position + STRIDES[key]
    entered = machine.word[target if key == "U" else position + 1 : target + 1]
    return -1 if "#" in entered else STRIDES[key] / 3


def archery_gain(machine: Machine, seat: int, key: str) -> float:
    x, y = machine.registers[2 * seat : 2 * seat + 2]
    wind, (right, down) = int(machine.word[0]), DIRECTIONS[key]
    closer = abs(complex(x, y)) - abs(complex(x + wind * right, y + wind * down))
    # An early step can still be undone.
    return closer / len(machine.word)


def skating_gain(machine: Machine, seat: int, key: str) -> float:
    risk, place = machine.registers[3 + seat], machine.word.index(key)
    if risk < 0:
        return 0
    new_risk = max(risk + place - 1, 0)
    return -0.5 if new_risk >= 5 else (1, 2, 2, 3)[place] / 3 - new_risk / 10


def diving_gain(machine: Machine, seat: int, key: str) -> float:
    combo = machine.registers[3 + seat]
    return 0.7 + combo / 5 if key == machine.word[0] else 0


GAINS = {
    "hurdles": hurdles_gain,
    "archery": archery_gain,
    "skating": skating_gain,
    "diving": diving_gain,
}


def choose(games: list[str], machines: list[Machine], seat: int, rng: Random) -> str:
    def worth(key: str) -> float:
        return sum(
            GAINS[game](machine, seat, key) / (1 + machine.points(seat))
            for game, machine in zip(games, machines, strict=True)
            if not machine.over
        )

    return max(rng.sample("UDLR", 4), key=worth)


def main() -> None:
    rng = Random(bot_seed())
    games: list[str] = []
    for seat, lines in read_turns():
        machines = parse_machines(lines)
        games = games or name_games(machines)
        send(choose(games, machines, seat, rng))


if __name__ == "__main__":
    main()
