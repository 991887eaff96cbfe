"""Projects that Cargo, CMake, Make, Maven or Gradle builds."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from referee.model.program import Program
from referee.programs.describe import from_folder, with_main
from referee.programs.mains import candidates_in, listed
from referee.programs.makefiles import cmake_target, only_builds
from referee.programs.place import Place, normal
from referee.programs.products import C_SUFFIXES, is_product, sources_in
from referee.programs.snapshot import files_below, read_text
from referee.programs.startable import CannotStart

if TYPE_CHECKING:
    from referee.programs.cargo import Manifest

_NATIVE_FILES = ("GNUmakefile", "makefile", "Makefile", "CMakeLists.txt")
_CMAKE = "cmake -S . -B arena-out -DCMAKE_BUILD_TYPE=Release && cmake --build arena-out"
_CARGO_FILES = (
    *("Cargo.toml", "Cargo.lock", "build.rs", ".cargo/config.toml"),
    *("rust-toolchain", "rust-toolchain.toml"),
)
_GRADLE_FILES = ("build.gradle", "build.gradle.kts")
#: The build step that makes `arena-bot` of the one program that the build has left.
_PICK = ("{python}", "-I", "-S", "{support}/pick_program.py")


def native_project(folder: Path, place: Place) -> Program | None:
    files = (folder / name for name in _NATIVE_FILES)
    file = next((f for f in files if os.path.isfile(f) and not is_product(f)), None)
    mains = candidates_in(folder, place.recipes, C_SUFFIXES) if file else []
    if file is None or not mains:
        return None
    if file.name == "CMakeLists.txt":
        build = _CMAKE + cmake_target(read_text(file), mains)
    elif not only_builds(read_text(file)):
        return None
    else:
        build = "make"
    pick = (*_PICK, *sorted({main.name for main in mains}))
    program = from_folder(folder, build, ("{dir}/arena-bot",), place, after=[pick])
    return with_main(program, mains[0]) if len(mains) == 1 else program


def cargo_project(path: Path, place: Place) -> Program | None:
    """`path` is the package's folder or a main file. None where rustc can do without Cargo."""
    folders = [path] if path.is_dir() else path.parents[:4]
    if (folder := next((f for f in folders if os.path.isfile(f / "Cargo.toml")), None)) is None:
        return None
    manifest = _manifest(folder)
    if manifest.package is None:
        return None
    programs = _cargo_programs(folder, manifest.package.name, manifest)
    if not path.is_dir():
        if path not in programs:
            return None
        main = path
    elif len(programs) == 1:
        (main,) = programs
    else:
        default = manifest.package.default_run
        usual = [file for file, name in programs.items() if name == default] or [
            file for file in programs if file == folder / "src" / "main.rs"
        ]
        if not programs:
            raise CannotStart("its Cargo.toml describes a library, and no program")
        if not usual:
            raise CannotStart(f"it holds several programs, so give one:{listed(list(programs))}")
        main = usual[0]
    has_more = any(os.path.exists(folder / name) for name in ("src/lib.rs", "build.rs"))
    if not path.is_dir() and manifest.is_plain and not has_more:
        return None
    name = programs[main]
    build = shlex.join(
        ["cargo", "build", "--quiet", "--release", "--target-dir=arena-out", f"--bin={name}"]
    )
    files = [file for crate in _crates(folder, set()) for file in _crate_files(crate)]
    files = [
        file for file in files if file == main or file not in programs or file.name == "main.rs"
    ]
    run = (f"{{dir}}/arena-out/release/{name}",)
    return with_main(from_folder(folder, build, run, place, files=files), main)


def jvm_project(main: Path, plain: Program, place: Place) -> Program | None:
    """`plain` is the bot as the compiler alone would build it, which does unless it needs a
    library. Most such projects list libraries only for their tests and their referee."""
    texts = [
        file.content.decode(errors="replace") for file in plain.files if file.path in plain.code
    ]
    own = {found for text in texts for found in re.findall(r"(?m)^\s*package\s+([\w.]+)", text)}
    prefixes = ("java.", "javax.", "sun.", "jdk.", "kotlin.", *(f"{package}." for package in own))
    imported = re.findall(r"(?m)^\s*import\s+(?:static\s+)?([\w.]+)", "\n".join(texts))
    has_jars = any(file.path.endswith(".jar") for file in plain.files)
    if has_jars or all(name.startswith(prefixes) or name[0].isupper() for name in imported):
        return None
    for folder in main.parents:
        if os.path.isfile(folder / "pom.xml"):
            build = (
                "mvn --quiet --batch-mode compile dependency:copy-dependencies "
                "-DincludeScope=runtime -DoutputDirectory=arena-libraries"
            )
            classes = "{dir}/target/classes"
        elif any(os.path.isfile(folder / name) for name in _GRADLE_FILES):
            gradle = "sh gradlew" if os.path.isfile(folder / "gradlew") else "gradle"
            build = f"{gradle} -q --no-daemon -I {{support}}/classes.gradle arenaClasses"
            classes = "{dir}/arena-classes"
        else:
            continue
        package = re.search(r"(?m)^\s*package\s+([\w.]+)", read_text(main))
        kotlins = f"{package[1] + '.' if package else ''}{main.stem[0].upper()}{main.stem[1:]}Kt"
        name = kotlins if main.suffix == ".kt" else plain.run[-1]
        run = ("java", "-cp", f"{classes}:{{dir}}/arena-libraries/*", name)
        sources = sources_in(folder, build, place.recipes)
        files = [file for file in sources if not file.is_relative_to(folder / "src/test")]
        return with_main(from_folder(folder, build, run, place, files=files), main)
    return None


def _manifest(folder: Path) -> Manifest:
    from referee.programs.cargo import read_manifest  # pydantic would delay every first match.

    try:
        return read_manifest(read_text(folder / "Cargo.toml"))
    except ValueError as error:
        raise CannotStart(f"{folder / 'Cargo.toml'}: {error}") from None


def _cargo_programs(folder: Path, package: str, manifest: Manifest) -> dict[Path, str]:
    """Each main file with its program's name."""
    programs = {file: file.stem for file in sorted(folder.glob("src/bin/*.rs"))}
    programs |= {file: file.parent.name for file in sorted(folder.glob("src/bin/*/main.rs"))}
    if os.path.isfile(main := folder / "src" / "main.rs"):
        programs[main] = package
    return programs | {normal(folder / b.path): b.name for b in manifest.bin if b.path and b.name}


def _crates(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """The package, those that it names by a path, and all of its workspace, which Cargo reads."""
    if folder in seen or not os.path.isfile(folder / "Cargo.toml"):
        return
    seen.add(folder)
    yield folder
    paths = re.findall(r"""\bpath\s*=\s*["']([^"']+)""", read_text(folder / "Cargo.toml"))
    members = own.members if (own := _manifest(folder).workspace) else []
    above = (f for f in folder.parents if os.path.isfile(f / "Cargo.toml"))
    workspace = [f for f in above if _manifest(f).workspace][:1]
    globbed = (member for pattern in members if pattern != "." for member in folder.glob(pattern))
    for other in (*(normal(folder / path) for path in paths), *globbed, *workspace):
        yield from _crates(other, seen)


def _crate_files(folder: Path) -> list[Path]:
    files = [folder / name for name in _CARGO_FILES if os.path.isfile(folder / name)]
    if _manifest(folder).package:
        files += [f for f in files_below(folder) if f.suffix == ".rs" and not is_product(f)]
    return files
