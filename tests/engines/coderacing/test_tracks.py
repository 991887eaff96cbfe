import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engines import SetupError
from engines.coderacing.generator import LAP_TIMES, generate_track
from engines.coderacing.map_file import read_map, write_map
from engines.coderacing.track import OPEN_SIDES, RIGHT, beyond
from engines.coderacing.walls import Walls
from tests.support.coderacing import FORKS, RING, started

seeds = st.integers(-(2**63), 2**63 - 1)


def crossroads(width, height, waypoints):
    """A field of crossroads above a straight, which holds the start."""
    inner = width - 2
    rows = ["╔" + "╦" * inner + "╗", *["╠" + "╬" * inner + "╣"] * (height - 3)]
    rows += ["╠" + "╩" * inner + "╣", "╚" + "═" * inner + "╝"]
    waypoints = [(1, height - 1), *waypoints]
    lines = [f"{width} {height}", *rows, str(len(waypoints)), *(f"{i} {j}" for i, j in waypoints)]
    return "\n".join([*lines, "RIGHT"])


def plain_lap_time(track):
    """The organiser's search, with none of our extra pruning."""

    def step_cost(ways):
        streak = next((n for n, way in enumerate(reversed(ways)) if way != ways[-1]), len(ways))
        return max(100 - 10 * streak, 40)

    def search(tile, ways, cost, target, best):
        sides = OPEN_SIDES[track.columns[tile[0]][tile[1]]]
        for side in sides:
            if beyond(tile, side) == target:
                return cost + step_cost([*ways, side]), [*ways, side]
        results = []
        for side in sides:
            onward, total = beyond(tile, side), cost + step_cost([*ways, side])
            if [side ^ 1] != ways[-1:] and total <= best.get(onward, total) + 100:
                best[onward] = min(total, best.get(onward, total))
                results.append(search(onward, [*ways, side], total, target, best))
        return min(filter(None, results), key=lambda result: result[0], default=None)

    total, ways = 0, []
    for start, target in zip(
        track.waypoints, [*track.waypoints[1:], track.waypoints[0]], strict=True
    ):
        cost, ways = search(start, ways, 0, target, {start: 0})
        total += cost
    return total


def test_seed_1_gives_the_known_track():
    track = generate_track(1)
    assert (track.width, track.height, track.direction, track.lap_time) == (13, 13, RIGHT, 2840)
    assert track.waypoints == (
        *((7, 7), (10, 7), (10, 8), (9, 8), (9, 10), (5, 10)),
        *((5, 5), (12, 5), (12, 11), (6, 11), (6, 7)),
    )


@given(seeds)
@settings(max_examples=20)
def test_a_generated_track_is_a_valid_map(seed):
    track = generate_track(seed)
    assert read_map(write_map(track)) == track
    assert track.lap_time == plain_lap_time(track)
    assert track.lap_time in LAP_TIMES
    assert 8 <= track.width <= 16 and 8 <= track.height <= 16


def test_a_seed_plays_alike_on_its_track_from_a_file():
    from_file = started(5, setup=write_map(generate_track(5)))
    assert from_file.request().data == started(5, setup=None).request().data


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 3)), min_size=3, max_size=5, unique=True)
)
@settings(max_examples=15)
def test_our_pruning_never_changes_a_lap_time(waypoints):
    track = read_map(crossroads(5, 5, waypoints))
    assert track.lap_time == plain_lap_time(track)


def test_the_ring_has_its_known_lap_time_and_walls():
    track = read_map(RING)
    walls = Walls(track)
    assert (track.lap_time, walls.count, walls.post_count) == (840, 28, 4)


@given(
    ending=st.sampled_from(["\n", "\r\n", "  \n", "\n\n", "\n# a remark\n"]),
    indent=st.sampled_from(["", " ", "\t"]),
    direction=st.sampled_from(["RIGHT", "right", "Right"]),
    tail=st.sampled_from(["", "\n", "\nwhatever follows"]),
)
def test_a_map_may_be_saved_in_any_usual_way(ending, indent, direction, tail):
    lines = FORKS.replace("RIGHT", direction).replace("4 2", "4 2 a fork").replace("╬", " ╬ ")
    text = ending.join(indent + line for line in lines.splitlines()) + tail
    assert read_map(text) == read_map(FORKS)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        (RING, "", 1, "ends before the track's width"),
        ("4 3", "4", 1, "expected the track's width and height"),
        ("4 3", "4 " + "9" * 5000, 1, "expected the track's width and height"),
        ("4 3", "100 3", 1, "3 to 99"),
        ("║██║", "║█║", 3, "a row of 4 tiles, not 3"),
        ("║██║", "║x█║", 3, "'x' is not a tile"),
        ("║██║", "║██╣", 3, r"╣ at \(3, 1\) leads left to no road"),
        ("╔══╗", "╠══╗", 2, "leads up to no road"),
        ("\n4\n", "\n3\n", 5, "4 to 1000 waypoints"),
        ("3 0", "1 1", 7, "not on the road"),
        ("3 0", "-1 0", 7, "not on the road"),
        ("3 0", "1 0", 7, "differ from the one before"),
        ("0 2", "1 0", 9, "differ from the first"),
        ("RIGHT", "UP", 6, "facing UP must be on a ║"),
        ("RIGHT", "EAST", 10, "expected LEFT, RIGHT, UP or DOWN"),
        ("RIGHT", "", 9, "ends before the starting direction"),
    ],
)
def test_a_bad_map_is_refused_with_its_line(old, new, line, cause):
    with pytest.raises(SetupError, match=cause) as refusal:
        read_map(RING.replace(old, new))
    assert refusal.value.line == line


def test_a_waypoint_on_another_road_is_refused():
    text = "6 3\n╔═╗╔═╗\n║█║║█║\n╚═╝╚═╝\n4\n1 0\n2 2\n4 0\n0 2\nRIGHT"
    with pytest.raises(SetupError, match="line 8: no road leads"):
        read_map(text)


def test_a_search_that_would_take_too_long_is_refused(monkeypatch):
    monkeypatch.setattr("engines.coderacing.lap_time.MOST_SEARCH_STEPS", 1000)
    with pytest.raises(SetupError, match="forks too much"):
        read_map(crossroads(99, 99, [(98, 0), (0, 0), (50, 50)]))


@given(st.integers(0, len(FORKS)), st.integers(0, 3), st.text("0123 -#\n█║═╔╬é", max_size=3))
def test_a_damaged_map_is_read_or_refused(position, cut, inserted):
    text = FORKS[:position] + inserted + FORKS[position + cut :]
    try:
        track = read_map(text)
    except SetupError as refusal:
        assert 1 <= refusal.line <= text.count("\n") + 1
    else:
        assert read_map(write_map(track)) == track
