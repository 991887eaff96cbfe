"""The arithmetic of a ladder's fit, on bots numbered from 0 and in natural-log units.

The model is Bradley and Terry's (Biometrika 39, 1952). Its errors come from a sandwich covariance
over blocks (Liang and Zeger, Biometrika 73, 1986), so matches within a block need not be
independent.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# Each bot's wins, and its losses, in the half of a drawn block that keeps perfect scores finite.
PRIOR = 0.25
_TOLERANCE = 1e-8
# A step moves a strength by at most 1, and a long chain of perfect scores spans hundreds.
_MOST_STEPS = 5000


class Lineups(NamedTuple):
    """Sums over the blocks of each line-up of k bots. The first axis is the line-up.

    A bot's `points` against another are its score rate against it, over k - 1. `products` holds the
    outer product of the bots' total points in a block, from which the residuals follow.
    """

    bots: Indices
    blocks: Floats
    points: Floats
    products: Floats


class PoolFit(NamedTuple):
    bots: Indices
    strengths: Floats
    covariance: Floats


def fit_pools(bot_count: int, lineups_by_size: Sequence[Lineups]) -> list[PoolFit]:
    """Fit each set of bots that a chain of matches connects."""
    wins = np.zeros((bot_count, bot_count))
    for lineups in lineups_by_size:
        np.add.at(wins, _cells(lineups.bots), lineups.points)

    pools = [(bots, _with_prior(wins[np.ix_(bots, bots)])) for bots in _connected(wins)]
    strengths = np.zeros(bot_count)
    for bots, pool_wins in pools:
        strengths[bots] = _solve(pool_wins)

    scatter = _residual_scatter(_win_chances(strengths), lineups_by_size)
    return [
        PoolFit(
            bots,
            strengths[bots],
            _covariance(pool_wins, strengths[bots], scatter[np.ix_(bots, bots)]),
        )
        for bots, pool_wins in pools
    ]


def _cells(bots: Indices) -> tuple[Indices, Indices]:
    """Where each line-up's own square lies in a matrix over all bots."""
    return bots[:, :, None], bots[:, None, :]


def _connected(wins: Floats) -> Iterator[Indices]:
    met = wins + wins.T > 0
    unplaced = np.ones(len(wins), dtype=bool)
    while unplaced.any():
        pool = np.zeros_like(unplaced)
        frontier = np.arange(len(wins)) == unplaced.argmax()
        while frontier.any():
            pool |= frontier
            frontier = met[frontier].any(axis=0) & ~pool
        unplaced &= ~pool
        yield np.flatnonzero(pool)


def _prior(bot_count: int) -> Floats:
    return np.where(np.eye(bot_count), 0.0, PRIOR / max(1, bot_count - 1))


def _with_prior(wins: Floats) -> Floats:
    return wins + _prior(len(wins))


def _win_chances(strengths: Floats) -> Floats:
    # The logistic function, in a form that cannot overflow.
    chances: Floats = np.exp(-np.logaddexp(0, strengths[None, :] - strengths[:, None]))
    return chances


def _laplacian(weights: Floats) -> Floats:
    degrees: Floats = np.diag(weights.sum(axis=1))
    return degrees - weights


def _anchored_information(wins: Floats, chances: Floats) -> Floats:
    """The information matrix, made invertible by holding the mean strength at 0."""
    return _laplacian((wins + wins.T) * chances * chances.T) + 1 / len(wins)


def _solve(wins: Floats) -> Floats:
    """The likeliest strengths, by damped Newton steps."""
    strengths = np.zeros(len(wins))
    for _ in range(_MOST_STEPS):
        chances = _win_chances(strengths)
        surprises = wins * chances.T
        gradient = (surprises - surprises.T).sum(axis=1)
        step = np.linalg.solve(_anchored_information(wins, chances), gradient)
        longest = np.abs(step).max()
        strengths += step / max(1.0, longest)
        if longest < _TOLERANCE:
            return strengths
    raise ArithmeticError("the ladder's ratings did not converge")


def _residual_scatter(chances: Floats, lineups_by_size: Sequence[Lineups]) -> Floats:
    """The sum over blocks of g·gᵀ, where g is each bot's points less those expected of it."""
    scatter = np.zeros_like(chances)
    for bots, blocks, points, products in lineups_by_size:
        at_stake = (points + points.transpose(0, 2, 1)) / blocks[:, None, None]
        expected = (at_stake * chances[_cells(bots)]).sum(axis=2)
        taken = points.sum(axis=2)
        surplus = taken - blocks[:, None] * expected
        residuals = products - _outer(taken, expected) - _outer(expected, surplus)
        np.add.at(scatter, _cells(bots), residuals)
    return scatter


def _outer(left: Floats, right: Floats) -> Floats:
    return left[:, :, None] * right[:, None, :]


def _covariance(wins: Floats, strengths: Floats, scatter: Floats) -> Floats:
    information = _anchored_information(wins, _win_chances(strengths))
    inverse = np.linalg.inv(information) - 1 / len(wins)
    # The padding keeps the errors open when every block went exactly as expected.
    return inverse @ (scatter + _laplacian(_prior(len(wins)))) @ inverse
