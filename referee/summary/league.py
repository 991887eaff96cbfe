"""A league's results, added up from every comparable meeting in the store."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from referee.programs.program import Bot
from referee.record.meeting import HASH_DIGITS, read_outcome
from referee.stats.blocks import BlockValue, Played, block_values
from referee.stats.ratings import LadderEvidence
from referee.summary.tally import BotTally


class LeagueResults:
    def __init__(
        self,
        bots: Sequence[Bot],
        active: Sequence[int],
        groups: Iterable[tuple[str, str, int, str]],
    ) -> None:
        """`groups` are as `grouped_meetings` gives them. Those with an outsider are left out."""
        self.bots = bots
        self.active = active
        self.evidence = LadderEvidence()
        self.tallies: defaultdict[int, BotTally] = defaultdict(BotTally)
        #: How many blocks each group of bots has played.
        self.played: Counter[tuple[int, ...]] = Counter()
        self.matches = 0
        position_of = {bot.hash[:HASH_DIGITS]: position for position, bot in enumerate(bots)}
        outcomes: Counter[tuple[int, int, str]] = Counter()
        for versions, outcome, times, totals in groups:
            try:
                group = tuple([position_of[version] for version in versions.split()])
            except KeyError:
                continue
            self._add_evidence(group, outcome, times)
            numbers = totals.split()
            for place, bot in enumerate(group):
                outcomes[bot, place, outcome] += times
                self.tallies[bot].total_score += sum(map(float, numbers[place :: len(group)]))
        for (bot, place, outcome), times in outcomes.items():
            self._add_results(self.tallies[bot], place, outcome, times)

    def _add_evidence(self, group: tuple[int, ...], outcome: str, times: int) -> None:
        results, values = _judged(outcome)
        self.played[group] += times
        self.matches += times * len(results)
        if len(group) == 2:
            self.evidence.add_pair(group[0], group[1], values[0].score_rate, times)
        else:
            seated = [match._replace(bots=[group[bot] for bot in match.bots]) for match in results]
            self.evidence.add(seated, times)

    def _add_results(self, tally: BotTally, place: int, outcome: str, times: int) -> None:
        results, values = _judged(outcome)
        tally.add_value(values[place], times)
        tally.seats_held += times * sum(list(match.bots).count(place) for match in results)
        for bot, fault in read_outcome(outcome).faults:
            if bot == place:
                tally.faults[fault] += times


@cache
def _judged(outcome: str) -> tuple[list[Played], dict[int, BlockValue]]:
    results = read_outcome(outcome).results
    return results, block_values(results)
