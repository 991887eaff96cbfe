"""Both twins, on real pipes. A reply that already waits there stands for an instant bot."""

import importlib.util
import math
import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from time import perf_counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.contract import InvalidReply
from referee.match import streak as in_python
from referee.match.lines import split_reply
from referee.system.pipes import pipe_from_child, pipe_to_child


@pytest.fixture(scope="module", params=["python", "c"])
def twin(request, tmp_path_factory):
    if request.param == "python":
        return in_python.Streak
    if sys.platform != "linux":
        pytest.skip("only wheels for Linux have it")
    source = Path(in_python.__file__).with_name("c_streak.c")
    built = tmp_path_factory.mktemp("streak") / "c_streak.so"
    flags = ["-shared", "-fPIC", "-Wall", "-Werror", "-I", sysconfig.get_path("include")]
    subprocess.run(["cc", *flags, source, "-o", built], check=True)
    return importlib.util.module_from_spec(
        importlib.util.spec_from_file_location("c_streak", built)
    ).Streak


class Wired:
    def __init__(self, twin, *, size_of=None, until=math.inf, turns=9, scale=1.0):
        self.replies, self.micros = [], []
        self.streak = twin(self.replies, self.micros, scale)
        pipes = pipe_to_child(), pipe_from_child(), pipe_from_child()
        self.ours, (self.stdin, self.stdout, self.stderr) = zip(*pipes, strict=True)
        self.streak.open(self.ours, size_of, until, turns)

    def __del__(self):
        for fd in (*self.ours, self.stdin, self.stdout, self.stderr):
            os.close(fd)

    def ask(self, *chunks, lines=1, limit_ms=50):
        outcomes = []
        for chunk in chunks:
            os.write(self.stdout, chunk)
            outcomes.append(self.streak.ask(b"go\n", lines, limit_ms))
        return outcomes


def undisturbed(twin, *chunks, lines=1, limit_ms=50, **terms):
    """On a busy machine any turn may be held up, and is then rightly handed back."""
    while True:
        wired, began = Wired(twin, **terms), perf_counter()
        outcomes = wired.ask(*chunks, lines=lines, limit_ms=limit_ms)
        if 1000 * (perf_counter() - began) < in_python.INSTANT_MS:
            return wired, outcomes


def test_instant_replies_are_entered_and_charged_until_its_turns_are_used_up(twin):
    began = perf_counter()
    wired, outcomes = undisturbed(twin, b"UP\n", b"\n", b"DOWN\n", turns=2, scale=2.0)
    assert outcomes == [b"UP", b"", None]
    assert wired.replies == [b"UP", b""]
    assert os.read(wired.stdin, 99) == b"go\ngo\n"
    assert began < wired.streak.began < perf_counter()
    assert 1000 * wired.streak.used_ms == pytest.approx(sum(wired.micros), abs=2)
    assert wired.streak.limit_share * 2 * 50_000 == pytest.approx(max(wired.micros), abs=1)


@given(st.lists(st.sampled_from([b"a", b"\n", b"\r", b"\0"]), min_size=1), st.integers(1, 3))
def test_it_takes_just_what_the_transport_would_take_whole(twin, pieces, lines):
    chunk = b"".join(pieces)
    reply, rest = split_reply(chunk, lines) or (None, b"")
    is_plain = reply is not None and not rest and b"\r" not in chunk
    assert undisturbed(twin, chunk, lines=lines)[1] == [reply if is_plain else (3, chunk)]


def size_in_first_byte(received):
    if not received[0]:
        raise InvalidReply("it is empty")
    return received[0] if received[0] <= len(received) else None


@pytest.mark.parametrize("odd", [b"\3a", b"\2ab", b"\0"])
def test_a_message_that_is_cut_short_followed_or_invalid_is_handed_back(twin, odd):
    wired, outcomes = undisturbed(twin, b"\3\r\n", odd, b"\1", size_of=size_in_first_byte)
    assert outcomes == [b"\3\r\n", (3, odd), None]
    assert wired.replies == [b"\3\r\n"]


def test_an_engines_own_bug_is_not_hidden(twin):
    with pytest.raises(ZeroDivisionError):
        for _ in range(1000):
            Wired(twin, size_of=lambda _: 1 // 0).ask(b"a")


def test_nothing_is_sent_after_its_end(twin):
    late, closed = Wired(twin, until=perf_counter()), Wired(twin)
    closed.streak.close()
    assert late.ask(b"UP\n") == closed.ask(b"UP\n") == [None]


def test_silence_stderr_and_a_reply_past_a_tiny_limit_are_handed_back(twin):
    silent, talking, hurried = (Wired(twin) for _ in range(3))
    os.write(talking.stderr, b"hm")
    assert silent.ask(b"") == talking.ask(b"UP\n") == [(3, b"")]
    assert os.read(talking.ours[1], 99) == b"UP\n"
    assert hurried.ask(b"UP\n", limit_ms=1e-6) == [(3, b"UP\n")]
    assert silent.replies == talking.replies == hurried.replies == []


def test_a_request_that_does_not_fit_tells_how_much_went(twin):
    wired = Wired(twin)
    sent, chunk = wired.streak.ask(bytes(1 << 22), 1, 50)
    assert chunk == b""
    assert 0 < sent == len(os.read(wired.stdin, 1 << 22)) < 1 << 22
