from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines import SetupError
from engines.wondev_woman.game import GAME
from engines.wondev_woman.grid import coordinates
from engines.wondev_woman.starts import from_seed

GRID = "000000\n.0000.\n000000\n000000\n000000\n.0..0.\n"
SETUP = GRID + "4 4\n1 3\n3 3\n2 3\n"
SEEDS = st.integers(-(2**63), 2**63 - 1)


def places(engine):
    return [[coordinates(cell) for cell in units] for units in engine.board.units]


@pytest.mark.parametrize(
    ("seed", "options", "map_name", "units"),
    [
        (1, {}, "generated", [[(4, 4), (1, 3)], [(3, 3), (2, 3)]]),
        (1, {"symmetric": True}, "generated", [[(4, 4), (1, 3)], [(1, 4), (4, 3)]]),
        (1, {"league": 1}, "generated", [[(4, 4)], [(1, 3)]]),
        (1, {"map": 0}, "square", [[(0, 2), (3, 1)], [(4, 1), (4, 0)]]),
        (
            1,
            {"mapIndex": "1", "symmetric": "true"},
            "diamond",
            [[(1, 3), (4, 1)], [(5, 3), (2, 1)]],
        ),
        # Java refuses this seed's first draw.
        (1412068691, {}, "diamond", [[(4, 1), (0, 3)], [(3, 2), (2, 1)]]),
    ],
)
def test_a_seed_gives_the_organisers_start(seed, options, map_name, units):
    engine = GAME.start(seed, options=options)
    assert engine.facts()["map"] == map_name
    assert places(engine) == units


def test_the_maps_of_the_first_ten_thousand_seeds():
    openings = [from_seed(seed, 2, None, False) for seed in range(10_000)]
    names = Counter(opening.map_name for opening in openings)
    assert names == {"square": 3285, "diamond": 3380, "generated": 3335}
    sizes = {"".join(rows).count("0") for name, rows, _ in openings if name == "generated"}
    assert sizes == {26, 28, 30, 32, 34}


@given(SEEDS, st.integers(1, 4))
def test_a_symmetric_start_is_a_mirror_image(seed, league):
    engine = GAME.start(seed, options={"league": league, "symmetric": True})
    first, second = places(engine)
    assert second == [(engine.board.size - 1 - x, y) for x, y in first]
    assert not set(first) & set(second)


@given(SEEDS, st.integers(1, 4))
def test_a_start_written_as_a_setup_is_the_same_start(seed, league):
    seeded = GAME.start(seed, options={"league": league})
    setup = seeded.board.text + "".join(f"{x} {y}\n" for units in places(seeded) for x, y in units)
    again = GAME.start(0, options={"league": league, "map": 0, "symmetric": True}, setup=setup)
    assert again.request().data == seeded.request().data
    assert places(again) == places(seeded)


@pytest.mark.parametrize(
    "setup",
    [
        SETUP,
        SETUP.rstrip(),
        SETUP.replace("\n", "\r\n"),
        "\n" + SETUP.replace("\n", " \t\n\n"),
        SETUP.replace(" ", "\t "),
    ],
)
def test_a_setup_may_be_saved_in_any_ordinary_way(setup):
    engine = GAME.start(7, setup=setup)
    assert engine.request().data == GAME.start(1).request().data
    assert engine.facts()["map"] == "setup"


@pytest.mark.parametrize(
    ("setup", "line", "cause"),
    [
        (" \n", 1, "is empty"),
        ("0000\n" * 4, 1, "5, 6 or 7 cells wide, not 4"),
        ("\n\n00000\n0000\n", 4, "has 4 cells, the first 5"),
        ("00000\n00500\n", 2, "holds '5'"),
        ("00000\n00٣00\n", 2, "holds '٣'"),
        ("00000\n00000\n", 2, "needs 5 rows, but ends after 2"),
        (GRID, 6, "needs 4 unit lines, but the setup ends after 0"),
        (GRID + "4 4\n1 3\n", 8, "ends after 2"),
        (SETUP + "0 0\n", 11, "one too many"),
        (GRID + "4,4\n", 7, "as 'x y', not '4,4'"),
        (GRID + "-1 -1\n", 7, "as 'x y'"),
        (GRID + "6 0\n", 7, "outside the 6 × 6 grid"),
        (GRID + "0 1\n", 7, "is a hole"),
        ("4" + GRID[1:] + "0 0\n", 7, "has height 4"),
        (GRID + "2 2\n2 2\n", 8, "already stands on (2, 2)"),
        pytest.param(GRID + "1 " + "9" * 5000, 7, "as 'x y'", id="a huge number"),
        pytest.param("0" * 10**6, 1, "not 1000000", id="a huge row"),
    ],
)
def test_a_bad_setup_is_refused_with_its_line_and_cause(setup, line, cause):
    with pytest.raises(SetupError) as refusal:
        GAME.start(0, setup=setup)
    assert refusal.value.line == line
    assert cause in refusal.value.cause
    assert len(refusal.value.cause) < 100


@given(st.integers(0, len(SETUP)), st.integers(0, 3), st.text("0123459.- \n\r²", max_size=3))
def test_a_damaged_setup_is_played_or_refused(place, cut, inserted):
    setup = SETUP[:place] + inserted + SETUP[place + cut :]
    try:
        engine = GAME.start(0, setup=setup)
    except SetupError as error:
        assert 1 <= error.line <= setup.count("\n") + 1
    else:
        assert engine.request().data.startswith("6\n2\n")
