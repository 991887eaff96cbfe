"""The targets of benchmarks/statistics.py. The slow simulations run at a smaller size."""

import pytest

from benchmarks import statistics as benchmark
from referee.stats.paired import DifferenceSample


@pytest.mark.parametrize(
    ("simulation", "size"),
    [
        (benchmark.fixed_runs, 4000),
        (benchmark.sequential_runs, 1000),
        (benchmark.solo_runs, 4000),
        (benchmark.gauntlets, 300),
        (benchmark.sequential_gauntlets, 400),
        (benchmark.ladders, 400),
        (benchmark.schedules, 16),
        (benchmark.adaptive_ladders, 50),
        (benchmark.cycles, 60),
        (benchmark.tuning, 4),
    ],
)
def test_simulated_bots_reach_the_targets(simulation, size):
    figures = list(simulation(size))
    assert figures
    assert [str(figure) for figure in figures if not figure.is_met] == []


def test_a_t_interval_would_fail_a_gauntlet_of_near_twins():
    assert min(benchmark.gauntlet_coverages(DifferenceSample, 50)) < 0.5


@pytest.mark.parametrize(("coverage", "status"), [(0.96, 0), (0.9, 1)])
def test_a_miss_fails_the_benchmark(monkeypatch, capsys, coverage, status):
    figure = benchmark.Figure("coverage", coverage, ">=", 0.95)
    monkeypatch.setattr(benchmark, "SIMULATIONS", [lambda: [figure]])
    assert benchmark.main() == status
    assert ("MISSED" in capsys.readouterr().out) == bool(status)
