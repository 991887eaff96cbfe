"""The clock that a bot reads, its one core, and the matches that are played again."""

import os
import platform
import resource
import subprocess
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from statistics import median

import pytest
import trio
import trio.testing

from benchmarks.clock import busy_processes
from referee.model.job import STARVED_ATTEMPTS, Failure
from referee.model.plan import Limits
from referee.model.record import FOLLOWS_FAST
from referee.system.cores import CoreLease
from referee.system.machine import offers_figures
from referee.system.open_files import FEWEST_OPEN_FILES
from referee.system.worker_process import started_workers
from referee.tournament.crowding import Crowding
from tests.support import pick
from tests.support.tools import require_tool

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not offers_figures(), reason="only the wall clock is here"),
]

CLOCKS = ["watch", "watch-day", "watch-c11", "watch-syscall", "watch-clock"]
WAITS = [
    f"wait-{kind}"
    for kind in """sleep until poll select epoll condition steady-condition clock-condition
    semaphore mutex futex c11""".split()  # noqa: SIM905
]
FLAGS = {"plain": [], "static": ["-static", "-DSTATIC"], "counter": ["-DCOUNTER"], "go": ["-DGO"]}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    @cache
    def build(kind="plain"):
        source, binary = Path(pick.__file__).with_name("clock_bot.c"), tmp_path_factory.mktemp(kind)
        command = [require_tool("gcc"), "-pthread", *FLAGS[kind], source, "-o", binary / "bot"]
        subprocess.run(command, check=True)
        return str(binary / "bot")

    return build


def play(table, bot, acts, limits=Limits(), turn_ms=300, **more):  # noqa: B008
    """Gives its seat's record, and its exchanges after the first."""
    record, exchanges = table.play(
        [bot, *acts], limits, turns=len(acts) + 1, turn_ms=turn_ms, **more
    )
    return record.seats[0], exchanges[1:]


def shown_ms(exchanges):
    return [int(exchange.answer.reply) for exchange in exchanges]


@contextmanager
def crowded_core(table):
    allowed = os.sched_getaffinity(0)
    try:
        for pid in (0, table.worker.pid):
            os.sched_setaffinity(pid, {min(allowed)})
        with busy_processes(2):
            yield
    finally:
        for pid in (0, table.worker.pid):
            os.sched_setaffinity(pid, allowed)


def test_a_bot_gets_its_whole_thinking_time_on_a_crowded_core(table, built):
    bot = built()
    with crowded_core(table):
        seat, exchanges = play(table, bot, [f"{clock}:20" for clock in CLOCKS])
    assert (seat.fault, seat.starved) == (None, 0)
    assert all(float(exchange.stderr) > 19 for exchange in exchanges)


def test_a_thread_that_waits_gives_the_searching_one_that_much_time(table, built):
    bot = built()
    with crowded_core(table):
        _, exchanges = play(table, bot, ["start-spinner:0", *(f"{wait}:15" for wait in WAITS)])
    assert [float(exchange.stderr) > 14 for exchange in exchanges[1:]] == [True] * len(WAITS)


def test_clocks_and_waits_agree_at_any_speed(table, built):
    acts = [f"{act}:200" for act in CLOCKS + WAITS]
    _, exchanges = play(table, built(), acts, Limits(fast=20))
    for act, exchange in zip(acts, exchanges, strict=True):
        assert int(exchange.answer.reply) >= 200 and 5 < exchange.ms < 100, act


def test_a_sleep_that_the_library_cannot_see_passes_on_the_clock_too(table, built):
    _, exchanges = play(table, built(), ["unseen-sleep:200"], turn_ms=1000)
    assert shown_ms(exchanges)[0] > 100 and exchanges[0].ms > 100


def test_the_clock_stands_still_while_the_bot_is_paused(table, built):
    slow = ["sh", "-c", "while read line; do sleep 0.2; echo 1; done"]
    _, exchanges = play(table, built(), ["since-first:0"], opponent=slow, turn_ms=2000)
    assert shown_ms(exchanges)[0] < 100


def test_no_thread_or_child_sees_the_time_go_back(table, built):
    seat, _ = play(table, built(), ["all-cores:0", "compare:40"], turn_ms=1000)
    assert seat.fault is None


def test_the_work_of_a_child_without_the_library_is_shown_and_charged_once(table, built):
    _, (exchange,) = play(table, built(), ["bare-child:150"], turn_ms=1000)
    assert 100 < shown_ms([exchange])[0] < 220 and 100 < exchange.ms < 220


def test_children_that_search_together_share_one_clock(table, built):
    _, (exchange,) = play(table, built(), ["searching-children:100"])
    assert 100 <= shown_ms([exchange])[0] < 160 and exchange.ms < 160


@pytest.mark.parametrize("kind", ["plain", "static"])
def test_new_threads_and_children_in_each_turn_are_in_time_on_a_crowded_core(table, built, kind):
    bot = built(kind)
    # The turns that follow keep the static bot's match from counting as starved.
    acts = ["threads:25", "children:25"] * 2 + ["nothing:0"] * 50
    with crowded_core(table):
        seat, exchanges = play(table, bot, acts, turn_ms=90)
    assert seat.fault is None and all(exchange.ms > 25 for exchange in exchanges[:4])


def test_children_that_live_between_two_looks_are_charged_in_full(table, built):
    _, exchanges = play(table, built(), ["unreaped:2", "brief-children:60"], turn_ms=1000)
    assert exchanges[-1].ms > 60


def test_a_wait_for_the_kernel_is_no_sleep_of_the_bots(table, built):
    _, (exchange,) = play(table, built(), ["held:300"], turn_ms=1000)
    assert exchange.ms < 150


def test_instant_turns_do_not_hide_a_later_sleep_or_child(table, built):
    acts = ["quiet:0", "quiet-sleep:2"] * 30 + ["quiet:0", "children:20"]
    _, exchanges = play(table, built(), acts)
    # A short sleep is lost when it falls within the referee's own wait for a core.
    assert sum(exchange.ms > 1 for exchange in exchanges[1:-1:2]) > 3
    assert exchanges[-1].ms > 40


def test_a_signal_reaches_a_wait_that_has_run_out_in_real_time_only(table, built):
    _, exchanges = play(table, built(), ["signal:200"], turn_ms=1000)
    assert shown_ms(exchanges)[0] < 100


def test_a_bot_that_was_left_awake_among_instant_turns_cannot_ponder(table, built):
    instant, chances_ms = ["quiet:0"] * 3, [500] * 2 + [10] * 50
    opponent = [built(), *chain(*([*instant, f"wait-sleep:{ms}"] for ms in chances_ms)), "quiet:0"]
    acts = [*instant, "ponder:0"] * len(chances_ms) + ["since-first:0"]
    _, exchanges = play(table, built(), acts, opponent=opponent, turn_ms=1000)
    assert shown_ms(exchanges)[-1] < 60


def test_many_threads_are_followed_under_a_low_limit_on_open_files(table, built):
    with started_workers(1) as (worker,):
        resource.prlimit(worker.pid, resource.RLIMIT_NOFILE, (FEWEST_OPEN_FILES,) * 2)
        bot = [built(), "start-sleepers:40", "think:5"]
        record, _ = replace(table, worker=worker).play(bot, opponent=bot)
    assert [seat.fault for seat in record.seats] == [None, None]


def test_children_that_are_reaped_late_are_not_charged_again_and_crowd_out_no_others(table, built):
    acts = ["unreaped:2"] * 70 + ["searching-children:60", "unreaped:50", "reap:0"]
    seat, exchanges = play(table, built(), acts, turn_ms=1000)
    assert seat.fault is None and 35 < exchanges[-3].ms < 110 and exchanges[-1].ms < 50


@pytest.mark.parametrize("act", ["threads:75", "children:75"])
def test_a_bot_has_one_core_and_pays_for_any_more_that_it_takes(table, built, act):
    seat, exchanges = play(table, built(), ["cores:0", "all-cores:0", act], turn_ms=100)
    assert exchanges[0].answer.reply == "1"
    assert (seat.fault.kind, seat.fault.turn) == ("timeout", 4)


@pytest.mark.parametrize("act", ["escape:0", "escape:1"], ids=["child", "orphan"])
def test_a_child_that_leaves_the_session_cannot_think_in_the_opponents_turn(table, built, act):
    slow = ["sh", "-c", "while read line; do sleep 0.3; echo 1; done"]
    _, exchanges = play(
        table, built(), [act, "wait-sleep:20", "shared:0"], opponent=slow, turn_ms=2000
    )
    assert 0 < shown_ms(exchanges)[-1] < 70


@pytest.mark.parametrize(
    ("kind", "act", "is_refused"),
    [
        ("static", "watch:40", True),
        ("counter", "think:15", platform.machine() == "x86_64"),
        ("go", "think:15", True),
        ("plain", "timer:40", True),
        ("plain", "think:15", False),
    ],
)
def test_a_starved_match_is_refused_only_for_a_bot_out_of_reach(
    table, built, kind, act, is_refused
):
    argv = [built(kind), act]
    with crowded_core(table):
        outcome = table.outcome_of(argv, turns=5, turn_ms=100)
    assert (isinstance(outcome, Failure) and outcome.is_starved) == is_refused


@pytest.mark.parametrize("act", ["stall:150", "early-stall:150"])
def test_a_machine_that_stalls_in_every_turn_makes_no_bot_late(table, built, act):
    seat, exchanges = play(table, built(), [act] * 3, turn_ms=100)
    assert (seat.fault, len(exchanges)) == (None, 3)


def test_children_that_come_and_go_do_not_pass_for_stalls(table):
    script = "read line; echo 1; read line; while :; do sleep 0.001; done"
    record, exchanges = table.play(["sh", "-c", script], turn_ms=1000)
    assert record.seats[0].fault.kind == "timeout"
    assert exchanges[-1].ms < 5000


def test_a_timeout_that_no_stall_explains_is_not_tried_again(table, built, tmp_path):
    argv = ["env", f"TEST_ONCE={tmp_path}/once", built(), "late-once:400"]
    record, _ = table.play(argv, turns=2, turn_ms=100)
    assert record.seats[0].fault.kind == "timeout"


def test_a_turn_that_a_background_thread_made_late_is_tried_again(table, built, tmp_path):
    """The scheduler may give the lead thread more than it asks for, so it has several chances."""
    files = [tmp_path / str(attempt) for attempt in range(10)]
    argvs = (["env", f"TEST_ONCE={file}", built(), "crowd-once:44"] for file in files)
    records = (table.play(argv, turns=2, turn_ms=50) for argv in argvs)
    assert any(not record.seats[0].fault and played[1].ms < 44 for record, played in records)


def test_a_little_work_that_is_left_from_the_last_turn_is_not_charged(table, built):
    _, exchanges = play(table, built(), ["tidy-up:30", "think:10"] * 8)
    pairs = zip(exchanges[::2], exchanges[1::2], strict=True)
    assert 30 < median(first.ms + second.ms for first, second in pairs) < 38


def test_a_turn_that_is_barely_late_once_is_not_tried_again(table, built, tmp_path):
    """A real stall in that very turn would rightly put it in doubt, so it has many chances."""
    argvs = (["env", f"TEST_ONCE={tmp_path}/{n}", built(), "late-once:35"] for n in range(20))
    faults = (table.play(argv, turns=2, turn_ms=34)[0].seats[0].fault for argv in argvs)
    assert any(fault and fault.cause.startswith("replied after") for fault in faults)


@pytest.mark.parametrize(
    ("kind", "acts", "follows"),
    [
        ("plain", ["watch:90"] * 5, 1),
        ("plain", ["wait-sleep:90"] * 5, 1),
        ("plain", [f"watch:{ms}" for ms in (20, 30, 45, 60, 80, 110)], 0.5),
        ("plain", ["watch:400"] * 3, 0),
        ("plain", ["think:9"] * 3, 0),
        ("plain", ["nothing:0"] * 3, 0),
        ("static", ["watch:1"] * 3, 0),
    ],
)
def test_whether_a_bot_follows_a_fast_clock_is_noticed(table, built, kind, acts, follows):
    seat, _ = play(table, built(kind), acts, Limits(fast=10), turn_ms=120)
    assert seat.facts[FOLLOWS_FAST] == follows


def test_the_wall_clock_leaves_a_bots_clock_alone(table):
    script = 'while read line; do echo "${#ARENA_CLOCK}"; done'
    scores = [
        table.play(["sh", "-c", script], Limits(clock))[0].seats[0].score
        for clock in ("fair", "wall")
    ]
    assert scores[0] > 0 and scores[1] == 0


def test_a_lease_pins_until_its_last_holder_gives_it_back():
    lease, allowed = CoreLease(), os.sched_getaffinity(0)
    lease.take()
    lease.take()
    lease.give_back()
    pinned = os.sched_getaffinity(0)
    lease.give_back()
    assert len(pinned) == 1 and os.sched_getaffinity(0) == allowed


def test_starved_matches_cut_the_jobs_to_one_before_the_run_gives_up():
    async def scenario():
        crowding, starved = Crowding(2), Failure("", is_starved=True)
        async with trio.open_nursery() as nursery:
            assert crowding.should_play_again(starved)
            nursery.start_soon(crowding.make_room)
            await trio.testing.wait_all_tasks_blocked()
            await crowding.make_room()
            assert len(nursery.child_tasks) == 1
            again = [crowding.should_play_again(starved) for _ in range(STARVED_ATTEMPTS)]
            assert again == [True] * (STARVED_ATTEMPTS - 1) + [False]
            assert not any(crowding.should_play_again(object()) for _ in range(20))
            await trio.testing.wait_all_tasks_blocked()
            assert not nursery.child_tasks

    trio.run(scenario)
