"""Time headroom, the share of faults, and the losses to watch."""

from pytest import approx


def test_times_by_turn_and_by_map(stored):
    def seat(block, bot, seat):
        micros = [800_000] + [1000 * (bot + 1)] * 29
        is_slow = (block, bot, seat) == (3, 0, 1)
        if is_slow:
            micros[6] = 48_000
        shares = {"limit_share": 0.96 if is_slow else 0.8, "bank_share": block / 20}
        return {"score": 0, "micros": micros, "starved": 0.05, "cores": 1.0, **shares}

    stored.play(seat, setups=["plain.txt", "maze.txt"])
    report = stored.json()
    headroom = report["headroom"]
    by_turn = [(t["first"], t["last"], *t["turn_ms"].values()) for t in headroom["by_turn"]]
    assert by_turn == [
        (1, 1, 20, 800, 800, 800),
        (2, 2, 20, 1, 1, 1),
        (3, 5, 60, 1, 1, 1),
        (6, 10, 100, 1, 1, 48),
        (11, 20, 200, 1, 1, 1),
        (21, 30, 200, 1, 1, 1),
    ]
    by_map = {row["value"]: row["figures"]["turn_ms"]["max"] for row in headroom["by_map"]["rows"]}
    assert by_map == {"maze.txt": 48, "plain.txt": 1}
    assert headroom["slowest"] == {"match": 8, "turn": 7, "ms": 48}
    assert (headroom["mean_bank_share"], headroom["bank_share"]) == approx((0.225, 0.45))
    assert report["overall"]["starved"] == approx(0.05)
    assert "90% of a turn's limit in 1 of 20 matches, and up to 96%" in stored.invoke().stderr
    assert not stored.json("--bot", "old")["warnings"]


def test_rows_by_host_show_a_slow_machine(stored):
    stored.play(
        lambda block, *_: {"score": 0, "micros": [0, 31_000 if block % 2 else 12_000]},
        lambda block: {"host": "box" if block % 2 else "laptop"},
    )
    lines = [line.split()[:2] for line in stored.text("--by", "host").splitlines()]
    assert ["box", "31.0"] in lines and ["laptop", "12.0"] in lines


def test_a_lead_that_is_all_the_opponents_faults(stored):
    def seat(block, bot, seat):
        return {"score": -1, "fault": "timeout"} if block < 4 and bot == 1 else seat

    stored.play(seat)
    faults = stored.json()["faults"]
    assert (faults["blocks"], faults["others"]["timeout"], sum(faults["own"].values())) == (4, 8, 0)
    assert (faults["without"]["mean"], faults["gap"], faults["due_to_faults"]) == approx(
        (0.5, 0.2, 0.2)
    )
    assert "faults account for +20.0 of a gap of +20.0 points" in stored.text()


def test_with_a_fault_in_every_block_nothing_is_left(stored):
    stored.play(lambda block, bot, seat: 1 if bot else {"score": 0, "fault": "crash"})
    assert stored.json()["faults"]["without"] is None
    assert "No block is free of faults" in stored.text()


def test_each_way_to_lose_has_its_example(stored):
    own = {(1, 0): 1, (2, 1): 9, (3, 0): 5, (4, 0): 6, (4, 1): 4}
    own[5, 0] = {"score": -1, "fault": "crash"}
    stored.play(
        lambda block, bot, seat: 10 if bot else own.get((block, seat), 20),
        lambda block: {"turns": 2 if block == 3 else 50},
    )
    assert {loss["match"]: loss["reasons"] for loss in stored.json()["losses"]} == {
        3: ["heaviest"],
        6: ["narrowest"],
        7: ["quickest"],
        10: ["lost from every seat"],
        11: ["crash"],
    }
    assert (
        f"Heaviest (1 to 10 for old, 50 turns): arena replay 3 --db {stored.path}" in stored.text()
    )


def test_solo_rows_give_scores_and_paired_differences(stored):
    stored.play(
        lambda block, bot, seat: 100 * block + (0 if bot else 7 if block % 2 else -3),
        seats=1,
        setups=["even", "odd"],
    )
    figures = [(row["mean_score"], row["difference"]) for row in stored.rows("setup").values()]
    assert [(score["mean"], gain["mean"]) for score, gain in figures] == [(397, -3), (507, 7)]
