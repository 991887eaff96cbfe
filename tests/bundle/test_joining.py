"""Each bundler's file, built alone by the language's own tools, prints what the project does."""

import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.bundle.c_tokens import lines_of, strip_c
from referee.bundle.languages import language_of
from referee.bundle.sources import Sources
from referee.errors import UsageError
from tests.bundle import projects
from tests.support.tools import require_tool

COMMANDS = {
    ".c": "gcc -std=gnu17 Player.c -o bot && ./bot",
    ".cpp": "g++ -std=gnu++20 Player.cpp -o bot && ./bot",
    ".rs": "rustc --edition 2021 --crate-name bot Player.rs && ./bot",
    ".java": "javac -J-XX:TieredStopAtLevel=1 Player.java && java Player",
    ".py": f"{sys.executable} Player.py",
    ".js": "node Player.js",
    ".ts": "tsc --target es2020 --module commonjs --skipLibCheck Player.ts && node Player.js",
}
SLOW = {"CPP", "RUST", "JAVA", "TYPESCRIPT"}
NAMES = [name for name in vars(projects) if name.isupper()]


def sources_of(main, files, **environment):
    encoded = {path: text.encode(errors="surrogateescape") for path, text in files.items()}
    return Sources(encoded, main, environment)


def printed_by(text, suffix, folder):
    require_tool(COMMANDS[suffix].split()[0])
    Path(folder, f"Player{suffix}").write_text(text, "utf-8")
    done = subprocess.run(COMMANDS[suffix], shell=True, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, f"{done.stdout}{done.stderr}\n{text}"
    return done.stdout.rstrip("\n")


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW)) for name in NAMES]
)
def test_a_bundle_does_what_its_project_does(name, tmp_path):
    project = getattr(projects, name)
    language = language_of(project.main)
    sources = sources_of(project.main, project.files, ARENA_PARAM_DEPTH="7")
    plain, stripped = language.bundle(sources), language.stripped_bundle(sources)
    assert len(stripped) < len(plain) and "a comment" not in stripped
    # Where a build is slow, the stripped file speaks for the plain one that it was made from.
    for text in [stripped] if name in SLOW else [plain, stripped]:
        assert printed_by(text, language.suffixes[0], tmp_path) == project.prints


@pytest.mark.parametrize(
    ("main", "text"),
    [
        ("bot.cpp", "#include <cstdio>\n// mine\nint main() { return 0; }\n"),
        ("bot.rs", "// mine\nfn main() {}\n"),
        ("Player.java", "class Player {\n  // mine\n  public static void main(String[] a) {}\n}\n"),
        ("bot.py", "import sys  # mine\n"),
        ("bot.js", "// mine\nconsole.log(readline());\n"),
    ],
)
def test_one_file_with_no_parameters_stays_as_written(main, text):
    assert language_of(main).bundle(sources_of(main, {main: text})) == text


def test_another_units_optimisation_comes_before_the_standard_headers():
    project = projects.CPP
    text = language_of(project.main).bundle(sources_of(project.main, project.files))
    assert text.startswith('#pragma GCC optimize("O2")')


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"main.rs": "\nmod ai;"}, "main.rs, line 2: the version has no file ai.rs"),
        ({"main.rs": '#[path = "main.rs"] mod a;'}, "main.rs, line 1: it is a module of itself"),
        ({"bot.py": "import a", "a.py": "\n\nif"}, "a.py, line 3: invalid syntax"),
        ({"bot.py": "\n\nx = 1  # \udcff"}, "bot.py, line 3: it is not UTF-8 text"),
        ({"bot.py": "import a", "a.py": "x\udcff"}, "a.py, line 1: invalid or missing encoding"),
        ({"bot.py": "x = 1" + "+1" * 9000}, "bot.py, line 1: its code is nested too deeply"),
        ({"main.rs": "", "Cargo.toml": "a = " + "[" * 9000}, "Cargo.toml: maximum recursion"),
        ({"main.rs": "", "Cargo.toml": "[a"}, "Cargo.toml: Expected ']'"),
        ({"main.rs": "", "Cargo.toml": "[package]\nname = []"}, "Cargo.toml: package.name: Input"),
        ({"main.rs": "", "Cargo.toml": "lib = 1"}, "Cargo.toml: lib: this should be a table"),
        ({"A.java": "class A {}"}, "A.java, line 1: no top-level class has a main method"),
        ({"a.mjs": "import {x} from './b.mjs'", "b.mjs": "export {}"}, "b.mjs has no export x"),
        ({"A.java": "\nclass A { A() {" + " a =) {" * 5000}, "A.java, line 2: it takes too long"),
    ],
)
def test_what_cannot_be_joined_is_named(files, message):
    main = next(iter(files))
    with pytest.raises(UsageError, match=re.escape(message)):
        language_of(main).bundle(sources_of(main, files))


def test_a_file_of_types_exports_all_that_it_declares():
    files = {"a.ts": "import {A} from './b'\nlet a: A", "b.d.ts": "type A = 1\nexport type B = 2"}
    assert "type A = 1" in language_of("a.ts").bundle(sources_of("a.ts", files))


def test_java_files_may_import_all_of_math_and_of_strict_math():
    files = {
        "A.java": "import static java.lang.Math.*;\n"
        "class A { static void main() { abs(new B().x); } }",
        "B.java": "import static java.lang.StrictMath.*;\n"
        "class B { double x = abs(PI) + max(); int max() { return 1; } }",
    }
    text = language_of("A.java").bundle(sources_of("A.java", files))
    assert "{ abs(new" in text and "StrictMath.abs(StrictMath.PI) + max()" in text
    assert "StrictMath.*" not in text


C_WORDS = st.sampled_from([*"aRL1.+-*/&<>=:%(", "u8", "1e", "0xe", "1.", ".5", "::", "->", '"//"'])


@given(st.lists(st.tuples(C_WORDS, st.sampled_from([" ", "\n", " /* c */", " // c\n"]))))
def test_stripping_c_joins_no_two_tokens(pairs):
    stripped = strip_c("".join(word + gap for word, gap in pairs))
    assert [word for line in lines_of(stripped) for word in line.words] == [w for w, _ in pairs]
    assert not re.search(r"\+\+|--|&&|<<|>>|[-+*/&<>=%]=", stripped.replace("->", "»"))


def test_a_long_sum_and_a_long_block_are_renamed_throughout():
    """Work that grew with the square of either would take minutes here."""
    body = "int s = " + "Map.N + " * 5000 + "0;" + " s += Map.N;" * 5000
    files = {
        "A.java": f"class A {{ void main() {{ b.Map.f(); {body} }} }}",
        "Map.java": "class Map { static int N = 1; }",
        "b/Map.java": "package b; public class Map { public static void f() {} }",
    }
    bundle = language_of("A.java").bundle(sources_of("A.java", files))
    name = re.search(r"class (\w+) { static int N", bundle)[1]
    assert name != "Map"
    assert bundle.count(f" {name}.N") == 10_000


def test_ctrl_c_in_the_middle_of_a_parse_stays_ctrl_c():
    sources = sources_of("A.java", {"A.java": "class A { int" + " a = 1; b" * 200_000})
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
    try:
        with pytest.raises(KeyboardInterrupt):
            language_of("A.java").bundle(sources)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
