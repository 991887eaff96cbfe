"""Opening a page of ours in a real, headless Chromium."""

import os
import subprocess
import tempfile
from pathlib import Path

from tests.support.cli import PATIENCE_S
from tests.support.tools import require_tool

_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--no-first-run",
    # Chromium would call its maker's hosts at every start.
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    # The page's timers run this far ahead at once, however busy the machine is.
    "--virtual-time-budget=20000",
)


def dom_of(html_path):
    """The page as HTML, after its scripts have run."""
    return _open(html_path, "--dump-dom")


def screenshot(html_path, png_path, width=1200, height=900):
    size = f"--window-size={width},{height}"
    _open(html_path, f"--screenshot={Path(png_path).resolve()}", size, "--hide-scrollbars")


def _open(page, *flags):
    # Chromium does not start as root with its sandbox on.
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [require_tool("chromium"), *_FLAGS, *as_root, f"--user-data-dir={profile}"]
        done = subprocess.run(
            [*command, *flags, Path(page).resolve().as_uri()],
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_S,
        )
    assert done.returncode == 0, done.stderr
    return done.stdout
