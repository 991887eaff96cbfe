"""The clock's decisions, on made-up times and figures."""

from time import perf_counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.match.clock import TurnClock, wall_cap_ms
from referee.match.stalls import Stall, Stretch, Witness, stall_in
from referee.model.usage import Usage


def usage(cpu, waited=0, blocks=0, asleep=False, **more):
    return Usage(cpu, waited, blocks, asleep, **more)


def test_a_bot_that_never_blocked_pays_its_cpu_time_whatever_was_stolen():
    assert TurnClock(50).charge(200, usage(45, waited=100)) == 45


def test_its_next_read_is_not_a_block_if_it_is_asleep_there():
    assert TurnClock(50).charge(200, usage(45, waited=100, blocks=1, asleep=True)) == 45


def test_one_block_counts_if_we_woke_before_its_next_read():
    assert TurnClock(50).charge(60, usage(30, blocks=1, asleep=False)) == 60


def test_a_bot_that_blocked_pays_the_wall_less_its_waits_and_our_lateness():
    assert TurnClock(50).charge(100, usage(10, waited=40, blocks=3), lateness_ms=15) == 45


def test_summed_waits_of_many_threads_gain_nothing():
    assert TurnClock(50).charge(90, usage(56, waited=300, blocks=4, threads=4)) == 56


def test_work_on_several_cores_is_charged_in_full():
    assert TurnClock(50).charge(30, usage(90, blocks=4, threads=4)) == 90


def test_waits_that_ended_with_their_thread_are_not_taken_for_sleep():
    clock = TurnClock(50)
    assert not clock.is_late(60, usage(10, waited=5, blocks=1, threads=2))
    assert not clock.is_late(200, usage(30, waited=5, blocks=2, asleep=True, endings=1))
    assert clock.charge(205, usage(35, waited=5, blocks=3, endings=1)) == 35


def test_a_sleep_that_was_seen_counts_before_and_after_a_thread_has_ended():
    clock = TurnClock(50)
    assert not clock.is_late(11, usage(1, blocks=1, asleep=True))
    assert not clock.is_late(100, usage(20, blocks=2, asleep=True, endings=1))
    assert clock.is_late(121, usage(20, blocks=2, asleep=True, endings=1))


def test_a_bot_with_its_own_clock_pays_the_idle_time_that_it_was_shown_and_no_stolen_time():
    assert TurnClock(50).charge(100, usage(30, blocks=5, threads=9, own_idle_ms=12)) == 42


def test_a_sleep_shown_before_the_reply_is_not_hidden_by_many_threads_waits():
    clock = TurnClock(50)
    assert not clock.is_late(60, usage(5, waited=90, blocks=9, threads=9, own_idle_ms=30))
    assert clock.charge(150, usage(30, waited=300, blocks=9, threads=9, own_idle_ms=30)) == 60


def test_idle_time_shown_while_we_were_late_is_not_charged():
    figures = usage(45, blocks=2, asleep=True, threads=9, own_idle_ms=20)
    assert TurnClock(50).charge(65, figures, lateness_ms=20) == 45


def test_a_turn_goes_on_for_as_long_as_a_stall_may_explain_its_lateness():
    clock = TurnClock(50)
    clock.note_stall(Stall(doubted_ms=10))
    assert not clock.is_late(59, usage(59))
    assert clock.is_late(61, usage(61))


def test_a_long_stall_is_not_charged_and_excuses_nothing_else():
    clock = TurnClock(50)
    clock.note_stall(Stall(excused_ms=80))
    assert clock.charge(125, usage(125)) == 45
    assert clock.is_late(131, usage(131))


@pytest.mark.parametrize(
    ("stretch", "is_one_thread", "expected"),
    [
        pytest.param(Stretch(3.2, 3.1, 3, 0.1), True, (0, 0), id="on time"),
        pytest.param(Stretch(90, 4, 3, 0), True, (0, 0), id="a crowded core"),
        pytest.param(Stretch(9, 2, 3, 6), True, (0, 0), id="credited to another"),
        pytest.param(Stretch(9, 9, 3, 6), True, (0, 9), id="short"),
        pytest.param(Stretch(103, 64, 3, 100), False, (61, 42), id="long"),
        pytest.param(Stretch(200, 100, 3, 99), False, (0, 102), id="on a crowded core"),
        pytest.param(Stretch(104, 104, 3, 0), True, (91, 13), id="while we waited"),
        pytest.param(Stretch(104, 104, 3, 0), False, (0, 104), id="or many threads ran"),
    ],
)
def test_what_our_timer_tells_of_a_stall(stretch, is_one_thread, expected):
    assert stall_in(stretch, is_one_thread=is_one_thread, counts_as_idle=False) == expected


def test_a_stall_may_pass_for_the_sleep_of_a_bot_without_its_own_clock():
    assert stall_in(Stretch(9, 0, 3, 6), is_one_thread=True, counts_as_idle=True) == (0, 9)


def test_a_reading_that_drops_and_comes_back_is_no_stall():
    witness = Witness(perf_counter(), is_first=True)
    witness.end_stretch(500, usage(500))
    assert [witness.end_stretch(cpu_ms, usage(500)) for cpu_ms in (0, 500)] == [(0, 0)] * 2


def test_no_stall_keeps_a_turn_going_past_the_wall_cap():
    clock, wall_ms = TurnClock(50), wall_cap_ms(50) + 1
    clock.note_stall(Stall(wall_ms, wall_ms))
    assert clock.is_late(wall_ms, usage(0))


def threaded(cpu, background, lead_blocks=0):
    return usage(cpu, threads=9, own_idle_ms=0, background_ms=background, lead_blocks=lead_blocks)


def test_only_background_work_near_the_limit_puts_a_turn_in_doubt():
    clock = TurnClock(50)
    assert not clock.is_late(39, threaded(39, background=20))
    assert not clock.is_late(53, threaded(53, background=26))
    assert (clock.charge(54, threaded(54, background=26)), clock.doubt_ms) == (54, 6)
    assert clock.is_late(57, threaded(57, background=26))


def test_background_work_that_the_lead_thread_waited_for_is_beyond_doubt():
    clock = TurnClock(50)
    assert not clock.is_late(39, threaded(39, background=0))
    assert clock.is_late(52, threaded(52, background=7, lead_blocks=1))


def test_endless_background_work_is_late_all_the_same():
    assert TurnClock(50).is_late(61, threaded(61, background=60))


@pytest.mark.parametrize(
    ("cpu", "compiling", "charge"), [(47, 25, 47), (54, 25, 50), (54, 3, 51), (63, 25, 53)]
)
def test_a_jvms_compiler_excuses_some_lateness_and_nothing_else(cpu, compiling, charge):
    figures = usage(cpu, threads=9, own_idle_ms=0, compiling_ms=compiling)
    assert TurnClock(50).charge(cpu, figures) == charge
    assert TurnClock(50).is_late(cpu, figures) == (charge > 50)


def test_idle_time_while_the_reply_waited_for_us_is_not_charged():
    figures = usage(45, threads=9, own_idle_ms=10)
    assert TurnClock(50).charge(70, figures, lateness_ms=10) == 45


def test_a_sleep_that_was_seen_is_not_hidden_by_waits_before_or_after_it():
    clock = TurnClock(50)
    assert not clock.is_late(10, usage(1, waited=80, blocks=9, asleep=True, threads=9))
    assert not clock.is_late(50, usage(1, waited=80, blocks=9, asleep=True, threads=9))
    assert clock.charge(90, usage(21, waited=200, blocks=20, threads=9), lateness_ms=20) == 61


def test_blocks_that_were_not_counted_can_cost_only_that_stretch():
    assert TurnClock(50).charge(100, usage(40, uncounted_ms=3)) == 43


def test_a_ready_bot_is_not_late_until_its_cpu_time_is():
    clock = TurnClock(50)
    assert not clock.is_late(400, usage(49, blocks=2))
    assert clock.is_late(410, usage(51, blocks=2))


def test_a_sleeping_bot_is_late_as_soon_as_the_limit_passes():
    assert not TurnClock(50).is_late(60, usage(1, waited=11, blocks=1, asleep=True))
    assert TurnClock(50).is_late(62, usage(1, waited=11, blocks=1, asleep=True))


def test_the_wall_cap_ends_all_doubt():
    assert not TurnClock(50).is_late(wall_cap_ms(50), usage(1))
    assert TurnClock(50).is_late(wall_cap_ms(50) + 1, usage(1))


def test_waiting_for_a_core_does_not_count_towards_the_wall_cap():
    assert not TurnClock(1000).is_late(30_000, usage(900, waited=29_000))


def test_time_behind_a_full_pipe_of_ours_is_not_charged():
    clock = TurnClock(50)
    clock.excuse(70)
    assert clock.charge(100, usage(20, blocks=9)) == 30


def test_start_up_is_free_until_the_first_read():
    clock = TurnClock(1000, allowance_ms=500)
    assert not clock.is_late(300, usage(300), has_read=False)
    assert not clock.is_late(700, usage(700), has_read=True)
    assert clock.charge(1200, usage(1200)) == 900


def test_start_up_is_free_only_up_to_the_allowance_which_is_charged_like_a_turn():
    clock = TurnClock(1000, allowance_ms=500)
    assert not clock.is_late(4000, usage(1499, waited=2501), has_read=False)
    assert clock.is_late(4010, usage(1501, waited=2509), has_read=False)


def test_without_figures_it_is_the_wall_clock():
    clock = TurnClock(1000, allowance_ms=500)
    assert not clock.is_late(200, None, has_read=False)
    assert clock.charge(1150, None, lateness_ms=99) == 950
    assert clock.is_late(1201, None)


times = st.floats(0, 1000)


@given(times, times, times, times, st.integers(0, 5), st.booleans(), st.integers(1, 9))
def test_a_charge_lies_between_the_cpu_time_and_the_wall_time(
    wall, cpu, waited, lateness, blocks, asleep, threads
):
    charged = TurnClock(50).charge(wall, Usage(cpu, waited, blocks, asleep, threads), lateness)
    assert cpu <= charged <= max(cpu, wall) + 1e-9
