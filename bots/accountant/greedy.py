"""Stands still and shoots the nearest enemy, the lowest id among equals."""

from bots.accountant.protocol import read_turns


def main() -> None:
    for (wolff_x, wolff_y), _, enemies in read_turns():
        _, victim = min(
            ((x - wolff_x) ** 2 + (y - wolff_y) ** 2, enemy_id) for enemy_id, x, y, _ in enemies
        )
        print(f"SHOOT {victim}", flush=True)


if __name__ == "__main__":
    main()
