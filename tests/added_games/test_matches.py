"""Single matches under each kind of outside referee, in a real worker process."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from engines import Start
from referee.games.playback import Playback
from referee.match.seat import bot_seed
from referee.system.worker_process import Unwanted
from tests.added_games.tables import COMMANDS, PATIENT, shell_referee, sums_table
from tests.support.cli import MARK, wait_until
from tests.support.picking import always, shell_bot
from tests.support.tools import require_tool

KEYS = ("brutaltester", "brutaltester_old", "script")
#: A folder that a program can reach from its private one.
SIGNALS = f'"${MARK}"'
PAIR = always(1), always(2)


def playback(record):
    return Playback(None, Start(len(record.seats), 41), record)


def dialogue(record):
    return [(e.seat, e.turn, e.input, e.answer.reply) for e in playback(record).exchanges()]


@pytest.mark.parametrize("kind", COMMANDS)
def test_ranks_come_from_the_referee_and_ties_share_the_better_one(play, kind):
    settings = sums_table(kind, f"seats = [2, 4]\n{PATIENT if kind == 'old' else ''}")
    record = play(settings, always(1), always(3), always(3), always(2))
    assert [seat.rank for seat in record.seats] == [3, 0, 0, 2]
    assert [seat.score for seat in record.seats] == (
        [3, 9, 9, 6] if kind == "jar" else [0, 2, 2, 1]
    )
    assert not any(seat.fault for seat in record.seats)


def test_a_jars_log_gives_replies_stderr_and_metrics(play):
    talker = shell_bot('echo "[PDATA+] n = $turn\n[TDATA] map = s$seed" >&2; echo $turn')
    record = play(sums_table("jar"), talker, always(7))
    assert dialogue(record)[2:4] == [(0, 2, "", "2"), (1, 2, "", "7")]
    exchanges = list(playback(record).exchanges())
    assert exchanges[2].stderr == "[PDATA+] n = 2\n[TDATA] map = s41\n"
    assert {exchange.ms for exchange in exchanges} == {None}
    assert (record.turns, record.facts, record.seats[0].facts) == (3, {"map": "s41"}, {"n": 6})
    assert playback(record).referee_log == "the referee's own remark\n"


def test_a_jars_faults_have_kind_turn_and_stderr(play):
    wrong = shell_bot("[ $turn = 2 ] && echo what || echo 1")
    dying = shell_bot("[ $turn = 3 ] && { echo last words >&2; exit; }; echo 1")
    record = play(sums_table("jar", "seats = 3"), wrong, dying, always(0))
    assert record.seats[0].fault == ("invalid", 2, "Expected a number", "what", "")
    assert record.seats[1].fault == ("timeout", 3, "Timeout!", "", "last words\n")
    assert [seat.rank for seat in record.seats] == [1, 1, 0]
    assert dialogue(record)[-2:] == [(1, 3, "", None), (2, 3, "", "0")]


def test_scripts_give_errors_and_metrics(play):
    record = play(sums_table("psyleague"), always(2), always("what"))
    assert (record.facts, record.seats[0].facts) == ({"seed": 5}, {"sum": 6})
    assert [seat.fault and seat.fault.kind for seat in record.seats] == [None, "crash"]
    record = play(sums_table("cg-arena"), *PAIR, seed=-(2**40))
    assert (record.facts, record.seats[1].facts) == ({"given": -(2**40)}, {"sum": 6})


def test_a_launcher_carries_folder_environment_parameters_and_seed(play, arena):
    said = "$PWD|$1|$GREETING|$ARENA_PARAM_K|$ARENA_BOT_SEED|$ARENA_TIME_SCALE|$ARENA_SEED$SECRET"
    arena.write("it's $here/my bot", f'#!/bin/sh\nwhile read _; do echo "{said}"; done\n', True)
    bot = """[bots.mine]
        command = "'./my bot' 'k is {k}'"
        folder = "it's $here"
        environment = { GREETING = "a 'b' $c", "odd-name" = 1 }
        parameters = { k = 3 }"""
    settings = sums_table("jar", f"environment = {{ SECRET = 1 }}\n{bot}")
    record = play(settings, always(1), "mine:k=5", time_scale=2.5)
    folder = arena.folder / "it's $here"
    assert dialogue(record)[1][3] == f"{folder}|k is 5|a 'b' $c|5|{bot_seed(41, 1)}|2.5|"


def test_a_bot_that_never_flushes_plays_under_a_jar(play, arena):
    require_tool("gcc"), require_tool("stdbuf")
    source = 'int main() { char line[99]; while (fgets(line, 99, stdin)) puts("4"); }'
    bot = arena.write("lazy.c", f"#include <stdio.h>\n{source}")
    assert play(sums_table("jar"), str(bot), always(1)).seats[0].score == 12


def test_a_jar_that_ignores_the_seed_is_noticed_and_the_named_setting_fixes_it(play):
    deaf = "environment = { SEED_FLAG = 1 }\n"
    cause = play(sums_table("jar", deaf), *PAIR).cause
    assert "ignores the seed: it was given 41 and played 777" in cause
    setting = 'seed_arguments = "-seed {seed}"'
    assert setting in cause
    record = play(sums_table("jar", deaf + setting), shell_bot("echo $seed"), always(1))
    assert record.seats[0].score == 3 * 41
    record = play(sums_table("jar", deaf + 'seed_arguments = ""'), shell_bot("echo $seed"), PAIR[0])
    assert record.seats[0].score == 3 * 777


def test_a_referee_gets_the_options_and_needs_neither_log_nor_echo(play):
    code = 'echo "$1 $2 $3 $4 $ARENA_OPTION_LEAGUE" >&2; printf "5\\r\\n8\\r\\n"'
    settings = shell_referee("brutaltester", code, 'option_arguments = "-{key} {value}"')
    record = play(settings, *PAIR, option=["league=3"])
    assert [seat.score for seat in record.seats] == [5, 8]
    assert playback(record).referee_log == "-d seed=41 -league 3 3\n"


def test_the_old_protocol_keeps_inputs_times_and_the_referees_log(play):
    record = play(sums_table("old"), *PAIR)
    assert dialogue(record)[1:3] == [(1, 1, "1 1 41\n", "2"), (0, 2, "2 0 41\n", "1")]
    assert all(exchange.ms > 0 for exchange in playback(record).exchanges())
    assert playback(record).referee_log.startswith("seat 0 said 1\nseat 1 said 2\n")


@pytest.mark.parametrize(
    ("turn_2", "kind"),
    [("sleep 99", "timeout"), ("exit 3", "crash"), (r"printf '\377\n'", "invalid")],
)
def test_our_clock_and_faults_apply_under_the_old_protocol(play, turn_2, kind):
    bot = shell_bot(f"[ $turn = 2 ] && {turn_2}; echo 9")
    record = play(sums_table("old", "first_turn_ms = 20000\nturn_ms = 700"), bot, always(1))
    assert record.seats[0].fault[:2] == (kind, 2)
    assert [seat.rank for seat in record.seats] == [1, 0]
    assert [seat for seat, *_ in dialogue(record)] == [0, 1, 0, 1, 1]
    assert playback(record).referee_log.count("seat 0 said !ARENA-FAULT!") == 2


def test_an_old_referee_that_chokes_on_a_fault_is_the_one_that_failed(play):
    code = "read a; echo '###Output 0 1'; read reply; echo \"bad: $reply\" >&2; exit 1"
    cause = play(shell_referee("brutaltester_old", code, PATIENT), "sh -c exit", always(1)).cause
    assert "exited with status 1 before its ###End, after it was sent !ARENA-FAULT!" in cause


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("exit 3", "exited with status 3"),
        ("kill -SEGV $$", "died of SIGSEGV"),
        ("echo hello", "'hello'"),
        ("setsid sleep 99 & sleep 99", "raise match_timeout_s"),
        ("exec >&-; sleep 99", "had not finished after 0.5 s"),
        ("tr -d x </dev/zero", "printed more than the limit of 32 MB"),
    ],
)
def test_a_broken_referee_is_a_failure_with_its_stderr(play, key, code, told):
    timeout = "match_timeout_s = 0.5" if "sleep" in code else ""
    cause = play(shell_referee(key, f"echo the trace >&2; {code}", timeout), *PAIR).cause
    assert cause.startswith("the referee of sums ") and told in cause
    assert cause.endswith("Its stderr ends:\nthe trace")


def test_a_referee_may_flood_its_stderr_and_leave_its_bots_running(play):
    code = "sleep 99 & yes noise | head -c 5000000 >&2; echo '{\"ranks\": [1, 0]}'"
    record = play(shell_referee("script", code), *PAIR)
    assert [seat.rank for seat in record.seats] == [1, 0]
    assert "bytes dropped" in playback(record).referee_log


@pytest.mark.parametrize("key", KEYS)
def test_a_match_that_is_abandoned_leaves_no_process(worker, make_job, key):
    player, watched = worker
    code = f"setsid sleep 99 & echo >{SIGNALS}/begun-{key}; sleep 99"
    job = make_job(shell_referee(key, code), *PAIR)
    with pytest.raises(Unwanted):
        player.play(job, lambda: not (watched.folder / f"begun-{key}").exists())
    assert not watched.processes()


@pytest.mark.parametrize("kind", ["jar", "old"])
def test_a_suspension_costs_neither_the_referee_nor_a_bot(worker, make_job, kind):
    player, watched = worker
    limits = "environment = { LIMIT_S = 2 }" if kind == "jar" else PATIENT
    begun, go = f"{SIGNALS}/begun-{kind}", f"{SIGNALS}/go-{kind}"
    waiting = shell_bot(f"echo >{begun}; until [ -e {go} ]; do sleep .05; done; sleep .05; echo 2")
    job = make_job(sums_table(kind, f"match_timeout_s = 3\n{limits}"), waiting, always(1))
    with ThreadPoolExecutor() as threads:
        playing = threads.submit(player.play, job, lambda: True)
        wait_until((watched.folder / f"begun-{kind}").exists)
        (process,) = set(watched.processes()) & set(psutil.Process().children())
        process.send_signal(signal.SIGTSTP)
        time.sleep(3.2)
        watched.write(f"go-{kind}", "")
        process.send_signal(signal.SIGCONT)
        record = playing.result()
    assert [(seat.rank, seat.fault) for seat in record.seats] == [(0, None), (1, None)]
