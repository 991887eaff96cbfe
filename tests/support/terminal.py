"""A real terminal with a shell in it: a tmux server of the test's own."""

import os
import shlex
import subprocess
import tempfile
import termios
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.support.cli import PATIENCE_S, wait_until
from tests.support.tools import require_tool


class Terminal:
    def __init__(self, arena, socket, width, height):
        self._arena = arena
        self._tmux = [require_tool("tmux"), "-u", "-f", "/dev/null", "-S", str(socket)]
        # Without line editing, the shell leaves the terminal's modes as it finds them.
        shell = ["env", "PS1=$ ", "HISTFILE=", "bash", "--norc", "--noediting"]
        self._ask("new-session", "-d", "-x", width, "-y", height, "-c", arena.folder, *shell)
        self.wait_for("$")

    def start(self, line, before=""):
        """Type an arena command. When it ends or stops, the shell prints `status N`."""
        self.type(f"clear; {before} {shlex.join(self._arena.command(line))}; echo status $?\n")

    def type(self, text):
        self._ask("send-keys", "-l", "--", text)

    def press(self, *keys):
        """By tmux's names, such as Right, Enter or C-c."""
        self._ask("send-keys", "--", *keys)

    def resize(self, width, height):
        self._ask("resize-window", "-x", width, "-y", height)

    def screen(self, with_styles=False):
        return self._ask("capture-pane", "-p", *(["-e"] if with_styles else []))

    def wait_for(self, text, patience_s=PATIENCE_S):
        """Gives the screen once it shows this text."""
        with suppress(AssertionError):
            return wait_until(lambda: text in (shown := self.screen()) and shown, patience_s)
        raise AssertionError(f"{text!r} never appeared on:\n{self.screen()}")

    def modes(self):
        """All that a full-screen program changes, and must change back."""
        device, *flags = self._show(
            "#{pane_tty} #{alternate_on} #{cursor_flag} #{wrap_flag}"
        ).split()
        with open(device, "rb", buffering=0, opener=_without_controlling) as terminal:
            return flags, termios.tcgetattr(terminal)

    def command_process(self):
        (process,) = psutil.Process(int(self._show("#{pane_pid}"))).children()
        return process

    def close(self):
        """As when its window is closed: what runs in it gets SIGHUP."""
        with suppress(subprocess.CalledProcessError):
            self._ask("kill-server")

    def _show(self, template):
        return self._ask("display-message", "-p", template)

    def _ask(self, *words):
        environment = {**self._arena.environment, "LC_ALL": "C.UTF-8"}
        for name in ("NO_COLOR", "COLUMNS", "LINES", "TMUX"):
            environment.pop(name, None)
        command = [*self._tmux, *map(str, words)]
        return subprocess.check_output(
            command, env=environment, encoding="utf-8", timeout=PATIENCE_S
        )


@contextmanager
def open_terminal(arena, width=80, height=24):
    """In the folder of this `Arena`. Nothing that was started in it outlives the block."""
    # A socket's path must be short, which a test's own folder is not.
    with tempfile.TemporaryDirectory() as folder:
        terminal = Terminal(arena, Path(folder, "tmux"), width, height)
        try:
            yield terminal
        finally:
            terminal.close()
            wait_until(lambda: not arena.processes())


def _without_controlling(path, flags):
    return os.open(path, flags | os.O_NOCTTY)
