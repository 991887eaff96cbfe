"""Plans, bots and records that no process ever played, for tests of what follows the workers."""

from engines.contract import ranks_by_score
from referee.config.plan import Conditions, GameEntry, Plan
from referee.coordinator.ledger import Ledger
from referee.programs.program import Bot, Program
from referee.record.codec import Play, encode_play, encode_stderr
from referee.record.match import MatchRecord, SeatRecord
from referee.store.journal import Journal
from referee.summary.kinds import scoreboard_for


def plan_of(seats, blocks=10, kind="run", rotate=True, seed=1, **more):
    game = GameEntry("made-up", "script", (seats,))
    return Plan(kind, Conditions(game, seats, rotate=rotate), seed, blocks, **more)


def bots_of(count):
    return [Bot(f"[red]{number}", Program(("true", str(number)))) for number in range(count)]


def record_of(scores, reply=b"", stderr="", **of_seats):
    ranks = ranks_by_score(scores)
    seats = tuple(SeatRecord(*result, **of_seats) for result in zip(scores, ranks, strict=True))
    play = encode_play(Play([[reply, reply]] * len(seats), [[900, 100]] * len(seats)))
    return MatchRecord(
        seats, 2, 0, {}, "here", play, encode_stderr({0: {0: stderr} if stderr else {}})
    )


def store_run(database, plan, bots, record_for):
    """`record_for` is given a block's number and a seating."""
    ledger = Ledger(scoreboard_for(plan, bots))
    journal = Journal.begin(database, plan, bots, ledger.board.schedule.planned_matches)
    while not ledger.board.is_complete:
        while assignment := ledger.next_match():
            block = assignment.block
            ledger.finish(assignment, record_for(block.number, block.seatings[assignment.position]))
        journal.save(ledger.take_progress(), "finished" if ledger.board.is_complete else "running")
    journal.close()
    return journal.run
