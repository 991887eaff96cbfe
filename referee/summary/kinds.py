"""The scoreboard for each kind of plan."""

from __future__ import annotations

from collections.abc import Sequence

from referee.config.plan import Plan
from referee.programs.program import Bot
from referee.schedule.batch import Batch
from referee.schedule.tuning import Tuning
from referee.summary.batch import BatchBoard
from referee.summary.board import Scoreboard
from referee.summary.tuning import TuningBoard


def scoreboard_for(plan: Plan, bots: Sequence[Bot]) -> Scoreboard:
    if plan.kind == "run":
        return BatchBoard(Batch(plan, bots))
    if plan.kind == "tune":
        return TuningBoard(Tuning(plan, bots))
    # These need numpy, which would delay a batch's first match.
    from referee.schedule.ladder import Ladder
    from referee.summary.ladder import LadderBoard

    return LadderBoard(Ladder(plan, bots))


def blocks_for(plan: Plan, bots: Sequence[Bot], matches: int) -> int:
    """So many matches, rounded up to whole blocks."""
    return -(-matches // scoreboard_for(plan, bots).schedule.matches_per_block)
