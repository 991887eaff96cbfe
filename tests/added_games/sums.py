"""An outside referee of each kind, for the game of `tests/support/pick.py`: the highest sum wins.

The first argument says which: `jar`, `old`, `psyleague` or `cg-arena`.
"""

import json
import os
import select
import subprocess
import sys

TURNS = 3
LIMIT_S = float(os.environ.get("LIMIT_S", "60"))


def play(commands, seed):
    """Gives a log like the SDK's. Like the SDK, it splits a command at spaces."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    bots = [subprocess.Popen(command.split(" "), bufsize=0, **pipes) for command in commands]
    names = [str(seat) for seat in range(len(bots))]
    log = {"scores": dict.fromkeys(names, 0), "tooltips": [], "uinput": [f"seed={seed}\n"]}
    log |= {stream: {name: [None] for name in names} for stream in ("outputs", "errors")}
    for turn in range(1, TURNS + 1):
        for name, bot in zip(names, bots, strict=True):
            if log["scores"][name] < 0:
                continue
            os.write(bot.stdin.fileno(), f"{turn} {name} {seed}\n".encode())
            reply, stderr = read(bot.stdout, LIMIT_S), read(bot.stderr, 0)
            for other in names:
                log["outputs"][other].append(reply if other == name else None)
                log["errors"][other].append(stderr if other == name else None)
            if reply and reply.strip().isdigit():
                log["scores"][name] += int(reply)
            else:
                log["scores"][name] = -1
                text = "Expected a number" if reply else "Timeout!"
                frame = len(log["outputs"][name]) - 1
                log["tooltips"].append({"turn": frame, "text": text, "event": int(name)})
    return log


def read(pipe, patience_s):
    if select.select([pipe], [], [], patience_s)[0]:
        return pipe.read(4096).decode() or None
    return None


def jar(*words):
    flags = dict(zip(words[::2], words[1::2], strict=True))
    # Like some real jars, this one can be made to accept -d and ignore it.
    seed = flags.get("-seed", "777") if "SEED_FLAG" in os.environ else flags["-d"].split("=")[1]
    log = play([flags[flag] for flag in ("-p1", "-p2", "-p3", "-p4") if flag in flags], seed)
    with open(flags["-l"], "w") as file:
        json.dump(log, file)
    print("WARNING: an illegal reflective access", *log["scores"].values(), sep="\n")
    print("the referee's own remark", file=sys.stderr)


def result_of(commands, seed):
    scores = list(play(commands, seed)["scores"].values())
    ranks = [sum(other > score for other in scores) for score in scores]
    return scores, {"ranks": ranks, "errors": [int(score < 0) for score in scores]}


def psyleague(*commands):
    scores, result = result_of(commands, 5)
    data = {"test_data": {"seed": 5}, "player_data": [{"sum": str(score)} for score in scores]}
    print(json.dumps(result | data))


def cg_arena(seed, *commands):
    scores, result = result_of(commands, seed)
    sums = [{"name": "sum", "value": str(score), "player": at} for at, score in enumerate(scores)]
    print(json.dumps(result | {"attributes": [{"name": "given", "value": seed}, *sums]}))


def old():
    seed = input().removeprefix("###Seed ")
    scores = [0] * int(input().removeprefix("###Start "))
    for turn in range(1, TURNS + 1):
        for seat in range(len(scores)):
            print(f"###Input {seat}\n{turn} {seat} {seed}\n###Output {seat} 1")
            reply = input()
            scores[seat] += int(reply) if reply.isdigit() else -1000
            print(f"seat {seat} said {reply}", file=sys.stderr)
    groups = (
        "".join(str(seat) for seat, own in enumerate(scores) if own == score)
        for score in sorted(set(scores), reverse=True)
    )
    print("###End", *groups)


if __name__ == "__main__":
    kinds = {"jar": jar, "old": old, "psyleague": psyleague, "cg-arena": cg_arena}
    kinds[sys.argv[1]](*sys.argv[2:])
