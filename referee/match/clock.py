"""What a turn is charged. Pure: it is told the time and the system's figures."""

from __future__ import annotations

from referee.match.stalls import Stall
from referee.model.usage import Usage

#: A bot is paused as it replies, so it does in its next turn what the site lets it do between
#: turns: tidy up, and compile what it has just run. Until it reads, this much is not charged.
LEFTOVER_MS = 5.0
#: For this long, the scheduler may give the core to a runtime's background threads in a row.
_CROWDING_MS = 10.0


def wall_cap_ms(limit_ms: float) -> float:
    """The wall time, waits for a core aside, that ends a turn whatever its charge."""
    return 10 * limit_ms + 5000


class TurnClock:
    """One turn's charge: the time it would have taken on a core of its own.

    That is its CPU time plus the time that it chose to be idle.
    Where `usage` is None this is the wall clock.
    """

    def __init__(self, limit_ms: float, allowance_ms: float = 0.0) -> None:
        #: What the turn was certain to cost at the last `is_late`.
        self.charge_so_far_ms = 0.0
        self._limit_ms = limit_ms
        self._allowance_ms = allowance_ms
        #: What it has used before it read its input, and is not charged for.
        self.free_ms = 0.0
        #: The idle time that is certain, since we have found the bot asleep.
        self.idle_seen_ms = 0.0
        #: What the machine's own stalls have surely added to its CPU time, and may have besides.
        self._stood_still_ms = self._stalled_ms = 0.0
        self._crowded_ms = self._compiling_ms = 0.0
        self._before_crowding = Usage(0.0, 0.0, 0, asleep=False)
        self._excused_ms = 0.0
        self._idle_shown_ms = 0.0
        self._endings = 0
        self._lost_waits_ms = 0.0
        self._unexplained_when_asleep_ms: float | None = None

    @property
    def doubt_ms(self) -> float:
        """How much of the charge another attempt at the turn might not have."""
        return self._stalled_ms + self._crowded_ms

    def note_unread(self, cpu_ms: float) -> None:
        """In a turn after the first, it has used this much and has not yet read its input."""
        self.free_ms = min(cpu_ms, LEFTOVER_MS)

    def note_stall(self, stall: Stall) -> None:
        self._stood_still_ms += stall.excused_ms
        self._stalled_ms += stall.doubted_ms

    def excuse(self, ms: float) -> None:
        """For this long the bot may have been held up by us, on a full pipe."""
        self._excused_ms += ms

    def is_late(self, wall_ms: float, usage: Usage | None, *, has_read: bool = True) -> bool:
        """With no reply yet: is it certain that none can now be in time?"""
        estimate_ms = certain_ms = wall_ms
        if usage is not None:
            self._note_endings(wall_ms, usage)
            self._note_crowding(usage)
            # With no reply yet, none of this passed while we were late for one.
            self._idle_shown_ms = usage.own_idle_ms or 0.0
            blocks = usage.blocks + usage.asleep
            # Only a sleeping bot's figures are complete; one that is ready may be in mid-wait.
            if usage.asleep:
                self._note_sleep(wall_ms, usage)
            estimate_ms = usage.cpu_ms + self._idle_ms(wall_ms, usage, blocks)
            certain_ms = usage.cpu_ms + max(self.idle_seen_ms, self._idle_shown_ms)
        if not has_read:
            self.free_ms = min(estimate_ms, self._allowance_ms)
        waited_ms = usage.waited_ms + self._lost_waits_ms if usage else 0.0
        if wall_ms - waited_ms - self._allowance_ms > wall_cap_ms(self._limit_ms):
            self.charge_so_far_ms = wall_ms
            return True
        self.charge_so_far_ms = self._charge_for(certain_ms)
        return self.charge_so_far_ms - self.doubt_ms > self._limit_ms

    def charge(self, wall_ms: float, usage: Usage | None, lateness_ms: float = 0.0) -> float:
        """For a reply that we saw at `wall_ms`, after our own wait of `lateness_ms` for a core."""
        used_ms = wall_ms
        if usage is not None:
            self._note_endings(wall_ms - lateness_ms, usage)
            self._note_crowding(usage)
            if usage.threads > 1 and usage.own_idle_ms:
                # While the reply waited for us, the timers of its other threads counted idle time.
                usage = usage._replace(own_idle_ms=max(usage.own_idle_ms - lateness_ms, 0.0))
            # One block is its next read, but only if it has got there: we often wake first.
            blocks = usage.blocks - usage.asleep
            used_ms = usage.cpu_ms + self._idle_ms(wall_ms - lateness_ms, usage, blocks)
        return self._charge_for(used_ms)

    def _charge_for(self, used_ms: float) -> float:
        """On the site a JVM compiles between its turns too. Here it must do it all within them,
        and would be in the way at dozens of deadlines in every attempt at the match."""
        charge_ms = max(used_ms - self.free_ms - self._stood_still_ms, 0.0)
        return max(charge_ms - self._compiling_ms, min(charge_ms, self._limit_ms))

    def _unexplained_ms(self, wall_ms: float, usage: Usage) -> float:
        return wall_ms - usage.cpu_ms - usage.waited_ms - self._excused_ms

    def _note_endings(self, wall_ms: float, usage: Usage) -> None:
        """All that we have not seen it sleep may have been the waits of those that have ended."""
        if usage.endings > self._endings:
            self._endings = usage.endings
            self._lost_waits_ms = max(self._unexplained_ms(wall_ms, usage) - self.idle_seen_ms, 0)
            self._unexplained_when_asleep_ms = None

    def _note_crowding(self, usage: Usage) -> None:
        """Background threads near the limit may keep the lead thread from seeing its deadline.

        If it waited for them, as for a garbage collector, it would have done so on the site too.
        """
        is_near = usage.cpu_ms + self._idle_shown_ms - self.free_ms > self._limit_ms - _CROWDING_MS
        if not is_near or usage.lead_blocks > self._before_crowding.lead_blocks:
            self._before_crowding = usage
        background_ms = usage.background_ms - self._before_crowding.background_ms
        self._compiling_ms = min(usage.compiling_ms, _CROWDING_MS)
        self._crowded_ms = min(max(background_ms, 0.0), _CROWDING_MS - self._compiling_ms)

    def _note_sleep(self, wall_ms: float, usage: Usage) -> None:
        unexplained_ms = self._unexplained_ms(wall_ms, usage)
        idle_ms = unexplained_ms - self._lost_waits_ms
        # Measured from sleep to sleep, a later sleep is not hidden by many threads' earlier waits.
        if self._unexplained_when_asleep_ms is not None:
            growth_ms = unexplained_ms - self._unexplained_when_asleep_ms
            idle_ms = max(idle_ms, self.idle_seen_ms + growth_ms)
        self._unexplained_when_asleep_ms = unexplained_ms
        self.idle_seen_ms = max(self.idle_seen_ms, idle_ms)

    def _idle_ms(self, wall_ms: float, usage: Usage, blocks: int) -> float:
        idle_ms = self._unexplained_ms(wall_ms, usage)
        if usage.own_idle_ms is not None:
            # The rest was stolen by a hypervisor, which no figure shows.
            idle_ms = min(idle_ms, usage.own_idle_ms)
        elif blocks <= 0 and usage.threads == 1:
            # The same holds for a bot that never blocked.
            idle_ms = min(idle_ms - self._lost_waits_ms, usage.uncounted_ms)
        else:
            idle_ms -= self._lost_waits_ms
        return max(idle_ms, self.idle_seen_ms, self._idle_shown_ms)
