"""Programs that some tests need. A player's machine may lack them, but CI must not."""

import os
import shutil

import pytest


def require_tool(name):
    if path := shutil.which(name):
        return path
    if os.environ.get("CI"):
        pytest.fail(f"{name} is not installed")
    pytest.skip(f"{name} is not installed")
