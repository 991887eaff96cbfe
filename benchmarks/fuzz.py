"""Feeds damaged input to each parser that we wrote: `python -m benchmarks.fuzz --seconds 600`.

A parser must give a sound result or refuse in words, and quickly. An input on which it does neither
is saved in `--findings`.
"""

import argparse
import re
import signal
import sys
import time
import traceback
from pathlib import Path
from random import Random

from benchmarks.parsers import PARSERS

#: For one input, and more for each of its bytes: what fails is work that grows faster than that.
#: The bundler may parse a file four times, each for as long as its own limit allows.
PATIENCE_S, PATIENCE_S_A_BYTE = 5, 5e-5
ODD = [
    *(b"\0", b"\xff", b"\r", b"\r\n", b"\n", b"\t", b" ", b"\x0c", b"\x1b[2J", b"\xef\xbb\xbf"),
    *(text.encode() for text in ("é", "²", "٣", "\u2028", "\x85", "İ", "¤RED¤")),
    *(bytes([mark]) for mark in b"\"'\\{}()[]<>=,.:;#$-+*/`"),
    *(b"null", b"true", b"[]", b"{}", b"\\ud800", b"/*", b"&#9999999999;"),
]
NUMBERS = [b"0", b"-1", b"2", b"9", b"0.5", b"1e999", b"NaN", b"2147483648", b"9" * 20, b"9" * 5000]


class TooSlow(BaseException):
    pass


def damaged(sample, rng):
    for _ in range(rng.choice((1, 1, 2, 4))):
        start = rng.randint(0, len(sample))
        end = start + rng.choice((1, 1, 3, 10, 60))
        numbers = list(re.finditer(rb"[0-9]+", sample[:5000]))
        if numbers and rng.random() < 0.25:
            (start, end), new = rng.choice(numbers).span(), rng.choice(NUMBERS)
        elif rng.random() < 0.01:
            new = rng.choice((sample[start:end][:10], rng.choice(ODD))) * 20_000
        else:
            old, elsewhere = sample[start:end], sample[rng.randint(0, len(sample)) :][:20]
            new = rng.choice((b"", old * 2, elsewhere, rng.choice(ODD), rng.choice(ODD) + old))
        sample = sample[:start] + new + sample[end:]
    return sample


def fuzz(name, seconds, rng, findings):
    """Gives how many kinds of failure it has found."""
    cases, refusals = PARSERS[name]()
    for sample, parse in cases:
        parse(sample)
    taken, refused, found = 0, 0, set()
    deadline = time.process_time() + seconds
    while time.process_time() < deadline:
        sample, parse = rng.choice(cases)
        given = damaged(sample, rng)
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE_S + PATIENCE_S_A_BYTE * len(given))
            parse(given)
            taken += 1
        except refusals:
            refused += 1
        except (Exception, TooSlow) as error:
            frames = traceback.extract_tb(error.__traceback__)
            place = [at for at in frames if re.search("/(referee|engines)/", at.filename)] or frames
            if (where := f"{place[-1].filename}, line {place[-1].lineno}") not in found:
                found.add(where)
                findings.mkdir(parents=True, exist_ok=True)
                (file := findings / f"{name}-{len(found)}").write_bytes(given)
                print(f"{file}: {error!r:.100} in {where}", flush=True)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    print(f"{name:<14}{taken:>10,} taken{refused:>11,} refused{len(found):>3} kinds of failure")
    return len(found)


def too_slow(*_):
    raise TooSlow


def main():
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("parsers", nargs="*", metavar="PARSER", help=", ".join(PARSERS))
    flags.add_argument("--seconds", type=float, default=30, help="of CPU time for each parser")
    flags.add_argument("--seed", type=int, default=1)
    flags.add_argument("--findings", type=Path, default=Path("results/fuzz"))
    given = flags.parse_args()
    if unknown := set(given.parsers) - PARSERS.keys():
        flags.error(f"there is no parser {min(unknown)!r}")
    signal.signal(signal.SIGVTALRM, too_slow)
    names = given.parsers or PARSERS
    sys.exit(sum(fuzz(at, given.seconds, Random(given.seed), given.findings) for at in names) > 0)


if __name__ == "__main__":
    main()
