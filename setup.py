"""Compiles the hot modules with mypyc, and our few C files, when a wheel is built.

Each package names its own in a `compiled.txt`. Without a C compiler, or with
ARENA_COMPILE=0, the same sources are installed as they are and play the same matches.
"""

import os
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.sdist import sdist
from setuptools.errors import BaseError, CCompilerError


class AllOrNothing(build_ext):
    """Compiled modules need their shared library, so one failure discards them all."""

    def run(self):
        try:
            super().run()
        except (BaseError, CCompilerError) as error:
            print(f"arena: installing without compiled modules ({error})", file=sys.stderr)
            for output in self.get_outputs():
                Path(output).unlink(missing_ok=True)
            self.extensions = []


class WithListings(sdist):
    """Without them, a wheel that is built from the source archive would compile nothing."""

    def make_distribution(self):
        self.filelist.extend(map(str, listings()))
        super().make_distribution()


def listings():
    packages = (Path("engines"), Path("bots"))
    return sorted(listing for package in packages for listing in package.rglob("compiled.txt"))


def preloaded_libraries():
    """Each NAME.c, with its NAME_*.c. They are no Python modules, but build like them."""
    folder = Path("referee/system/c")
    stems = sorted(source.stem for source in folder.glob("*.c"))
    return [
        Extension(
            f"referee.system.c.{name}",
            [str(folder / f"{stem}.c") for stem in stems if stem.startswith(name)],
            libraries=["dl", "pthread"],
        )
        for name in stems
        if not any(name.startswith(f"{other}_") for other in stems)
    ]


def compiled_modules():
    # A compiled module beside its source would hide edits, so editable installs get none.
    if "bdist_wheel" not in sys.argv or os.environ.get("ARENA_COMPILE") == "0":
        return []
    from mypyc.build import mypycify

    sources = [
        str(listing.parent / name)
        for listing in listings()
        for name in listing.read_text(encoding="utf-8").split()
    ]
    flags = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent"]
    extensions = mypycify([*flags, *sources], opt_level="2", debug_level="0")
    for extension in extensions:
        # Fused multiply-adds round differently, and collisions magnify that.
        extension.extra_compile_args = [*extension.extra_compile_args, "-ffp-contract=off"]
    if sys.platform != "linux":
        return extensions
    streak = Extension("referee.match.c_streak", ["referee/match/c_streak.c"])
    return [*extensions, streak, *preloaded_libraries()]


setup(ext_modules=compiled_modules(), cmdclass={"build_ext": AllOrNothing, "sdist": WithListings})
