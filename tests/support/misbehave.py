"""A bot for the test game that misbehaves in turn 2, in the way that its argument names."""

import os
import signal
import sys
import threading
import time


def think(ms):
    until = time.thread_time() + ms / 1000
    while time.thread_time() < until:
        pass


def emit(data, fd=1):
    while data:
        data = data[os.write(fd, data) :]


def hang():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    time.sleep(600)


def detach():
    if os.fork() == 0:
        os.setsid()
        if os.fork() == 0:
            hang()
        os._exit(0)
    os.wait()


def flood(data, fd):
    while True:
        emit(data, fd)


def exit_leaving_a_child():
    if os.fork() == 0:
        hang()
    sys.exit(4)


def wait_for_thread(ms):
    thread = threading.Thread(target=think, args=[ms])
    thread.start()
    thread.join()


def wait_for_child(ms):
    if os.fork() == 0:
        think(ms)
        os._exit(0)
    os.wait()


ACTS = {
    "nothing": lambda: None,
    "exit": lambda: sys.exit(3),
    "exit-leaving-a-child": exit_leaving_a_child,
    "signal": lambda: os.kill(os.getpid(), signal.SIGSEGV),
    "hang": hang,
    "stop": lambda: os.kill(os.getpid(), signal.SIGSTOP),
    "spin": lambda: think(600_000),
    "garbage": lambda: emit(b"\x1b[2J[red]what?\n"),
    "not-utf8": lambda: emit(b"\xff\xfe1\n"),
    "unfinished": lambda: (emit(b"12"), hang()),
    "close-stdout": lambda: (os.close(1), hang()),
    "endless-line": lambda: flood(b"1" * 4096, 1),
    "endless-lines": lambda: flood(b"1\n" * 4096, 1),
    "endless-stderr": lambda: flood(b"x" * 4096, 2),
    "surplus": lambda: emit(b"5\n6\n"),
    "chatter": lambda: emit(b"BEGIN" + b"." * 5_000_000 + b"END", 2),
    "daemon": detach,
    "hog": lambda: (ACTS.update(kept=b"x" * (200 << 20)), hang()),
    "think": think,
    "sleep": lambda ms: time.sleep(ms / 1000),
    "sleep-think": lambda ms: (time.sleep(ms / 1000), think(ms)),
    "thread": wait_for_thread,
    "child": wait_for_child,
}

if __name__ == "__main__":
    act, *amounts = sys.argv[1:]
    for line in sys.stdin:
        if line.startswith("2 "):
            emit(b"last words\n", 2)
            ACTS[act](*map(float, amounts))
        emit(b"1\n")
