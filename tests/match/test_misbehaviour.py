"""Each way to misbehave gets its verdict, harms no other seat, replays and leaves no process."""

import shlex
import subprocess
import sys

import psutil
import pytest

from referee.match.stderr import MATCH_CAP_BYTES, TURN_CAP_BYTES
from referee.model.plan import Limits
from tests.support.tools import require_tool


@pytest.mark.parametrize(
    ("act", "kind", "cause", "received"),
    [
        ("exit", "crash", "exited with status 3", ""),
        ("exit-leaving-a-child", "crash", "exited with status 4", ""),
        ("signal", "crash", "died of SIGSEGV", ""),
        ("close-stdout", "crash", "closed its stdout", ""),
        ("hang", "timeout", "the limit is 300 ms", ""),
        ("stop", "timeout", "the limit is 300 ms", ""),
        ("spin", "timeout", "the limit is 300 ms", ""),
        ("unfinished", "timeout", "no reply", "12"),
        ("garbage", "invalid", "expected a number", "\x1b[2J[red]what?"),
        ("not-utf8", "invalid", "not UTF-8", "\\xff\\xfe1"),
        ("endless-line", "invalid", "at most 10,000 bytes", "1" * 200),
    ],
)
def test_a_fault_is_named_and_harms_no_other_seat(table, act, kind, cause, received):
    record, exchanges = table.play(table.misbehaving(act), turn_ms=300)
    fault = record.seats[0].fault
    assert (fault.kind, fault.turn, fault.received) == (kind, 2, received)
    assert cause in fault.cause
    assert fault.stderr_end == exchanges[-1].stderr == "last words\n"
    assert [seat.score for seat in record.seats] == [-1, 3]
    assert record.seats[1].fault is None


@pytest.mark.parametrize("act", ["nothing", "daemon", "chatter", "endless-lines"])
def test_what_is_no_fault(table, act):
    record, _ = table.play(table.misbehaving(act))
    assert [(seat.fault, seat.score) for seat in record.seats] == [(None, 3), (None, 3)]


def test_endless_stderr_ends_as_a_timeout_with_a_bounded_record(table):
    record, exchanges = table.play(table.misbehaving("endless-stderr"), turn_ms=100)
    assert record.seats[0].fault.kind == "timeout"
    assert len(exchanges[-1].stderr) < TURN_CAP_BYTES + 100


def test_surplus_lines_are_the_next_replies(table):
    _, exchanges = table.play(table.misbehaving("surplus"), turns=5)
    assert [exchange.answer.reply for exchange in exchanges] == ["1", "5", "6", "1", "1"]


def test_replies_printed_before_an_exit_still_count(table):
    record, _ = table.play(["printf", r"1\n2\n3\n"])
    assert (record.seats[0].fault, record.seats[0].score) == (None, 6)


def test_a_line_ends_at_lf_cr_or_both_even_across_reads(table):
    script = r"read l; printf '1\r'; read l; printf '\n2\r\n'; read l; printf '3\r4\n'; sleep 60"
    _, exchanges = table.play(["sh", "-c", script], turns=4)
    assert [exchange.answer.reply for exchange in exchanges] == ["1", "2", "3", "4"]


def test_an_odd_reply_among_instant_ones_is_neither_lost_nor_doubled(table):
    oddities = r"'3\r\n'", r"'3\r'", r"3; printf '\n'", r"hm >&2; echo 3", r"'3\n4\n'; read l"
    plain = "read l; echo 1; read l; echo 2; " * 3
    script = "".join(f"{plain}read l; printf {odd}; " for odd in oddities)
    bot = ["sh", "-c", f"while :; do {script}done"]
    _, exchanges = table.play(bot, turns=720)
    assert "".join(each.answer.reply for each in exchanges) == ("1212123" * 5 + "4") * 20
    assert "".join(each.stderr for each in exchanges) == "hm" * 20


def test_a_bot_need_not_read_its_input(table):
    record, _ = table.play(["yes", "2"], opponent=["yes", "1"], padding=200_000)
    assert [seat.score for seat in record.seats] == [6, 3]


def test_input_larger_than_a_pipe_arrives_whole(table):
    counter = "import sys\nfor n, _ in enumerate(sys.stdin, 1):\n if n % 20001 == 0: print(n)"
    argv = [sys.executable, "-S", "-c", counter]
    _, exchanges = table.play(argv, opponent=["yes", "1"], padding=200_000)
    assert [exchange.answer.reply for exchange in exchanges] == ["20001", "40002", "60003"]


def test_megabytes_of_stderr_keep_their_start_and_end(table):
    _, exchanges = table.play(table.misbehaving("chatter"))
    kept = exchanges[1].stderr
    assert kept.startswith("last words\nBEGIN...") and kept.endswith("...END")
    assert "bytes dropped" in kept and len(kept) < TURN_CAP_BYTES + 100


def test_a_long_chatty_match_keeps_its_first_and_last_turns(table):
    script = "while read turn rest; do printf '%9000s\\n' $turn >&2; echo 1; done"
    _, exchanges = table.play(["sh", "-c", script], turns=200)
    kept = [exchange.stderr.strip() for exchange in exchanges]
    assert (kept[0], kept[100], kept[-1]) == ("1", "", "200")
    assert sum(len(exchange.stderr) for exchange in exchanges) < MATCH_CAP_BYTES + 20_000


@pytest.mark.parametrize(("act", "kind"), [("hang", "timeout"), ("exit", "crash")])
def test_a_bot_behind_a_wrapper_script_is_judged_and_ended(table, act, kind):
    wrapper = ["sh", "-c", f"{shlex.join(table.misbehaving(act))}; true"]
    record, _ = table.play(wrapper, turn_ms=300)
    assert record.seats[0].fault.kind == kind


@pytest.mark.parametrize("is_wrapped", [False, True])
def test_passing_the_memory_limit_is_a_crash(table, is_wrapped):
    hog = table.misbehaving("hog")
    if is_wrapped and sys.platform != "linux":
        pytest.skip("only Linux shows a bot's children cheaply")
    argv = ["sh", "-c", f"{shlex.join(hog)}; true"] if is_wrapped else hog
    fault = table.play(argv, Limits(memory_mb=100))[0].seats[0].fault
    assert (fault.kind, fault.cause) == ("crash", "used more than the memory limit of 100 MB")


def test_java_and_node_may_reserve_and_churn_far_more_than_the_limit(table):
    require_tool("javac")
    (table.folder / "Churn.java").write_text(
        """class Churn { static Object kept; public static void main(String[] a) {
            for (var in = new java.util.Scanner(System.in); in.nextLine() != null;) {
                for (int i = 0; i < 6000; i++) kept = new byte[100_000];
                System.out.println(1); } } }"""
    )
    subprocess.run(["javac", "Churn.java"], cwd=table.folder, check=True)
    churn = (
        "process.stdin.on('data', () => { for (let i = 0; i < 3000; i++) x = Array(9999).fill(i);"
    )
    node = [require_tool("node"), "-e", churn + "console.log(1) })"]
    record, _ = table.play(["java", "Churn"], Limits(memory_mb=300), opponent=node)
    assert [(seat.fault, seat.score) for seat in record.seats] == [(None, 3), (None, 3)]


def test_bots_that_never_flush_play(table):
    require_tool("stdbuf")
    source = 'int main() { char l[99]; while (fgets(l, 99, stdin)) printf("2\\n"); }'
    (table.folder / "mute.c").write_text("#include <stdio.h>\n" + source)
    subprocess.run([require_tool("gcc"), "mute.c", "-o", "mute"], cwd=table.folder, check=True)
    python = [sys.executable, "-S", "-c", "import sys\nfor _ in sys.stdin: print(1)"]
    record, _ = table.play([str(table.folder / "mute")], opponent=python)
    assert [seat.score for seat in record.seats] == [6, 3]


def test_the_worker_keeps_no_descriptor_and_imports_nothing_heavy(table):
    worker = psutil.Process(table.worker.pid)
    table.play(table.misbehaving("nothing"))
    before = worker.num_fds()
    for act in ("exit", "garbage", "daemon", "close-stdout"):
        table.play(table.misbehaving(act))
    assert worker.num_fds() == before
    listing = "import sys, referee.worker.__main__; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", listing], text=True).split()
    assert "trio" in modules and not {"sqlmodel", "scipy", "numpy", "rich"} & set(modules)
