"""Single-player Monte Carlo tree search, after the eighth-placed contestant's account.

From the bottom up: `forecast` says where the enemies will walk, `steering` finds Wolff a safe
step, `orders` plays one order on a mid-turn state, and `lines` strings orders into whole matches
with the help of `rollouts`. `tree` and `polish` look for the best line, and `planner` shares out
the time. A place is a complex number throughout, the quickest vector that Python has.
"""
