import random

import pytest
from scipy.stats import binomtest
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint

from pytest_regretbench.analysis.statistics import mcnemar_exact, paired_difference, rate


@pytest.mark.parametrize(("hits", "trials"), [(0, 1), (0, 20), (3, 20), (20, 20), (131, 205)])
def test_with_one_repeat_the_interval_is_wilsons(hits, trials):
    found = rate([[1.0]] * hits + [[0.0]] * (trials - hits))
    assert (found.low, found.high) == pytest.approx(
        proportion_confint(hits, trials, method="wilson"), abs=1e-9
    )


@pytest.mark.parametrize(("better", "worse"), [(1, 0), (8, 0), (5, 5), (12, 3), (700, 640)])
def test_mcnemar_is_exact(better, worse):
    assert mcnemar_exact(better, worse) == pytest.approx(binomtest(better, better + worse).pvalue)
    assert mcnemar_exact(better, worse) == pytest.approx(
        mcnemar([[9, better], [worse, 4]], exact=True).pvalue
    )


def test_each_task_weighs_the_same_however_often_it_ran():
    assert rate([[1.0] * 9, [0.0]]).value == 0.5


def test_repeats_that_always_agree_add_no_certainty():
    once, thrice = rate([[1.0]] * 6 + [[0.0]] * 14), rate([[1.0] * 3] * 6 + [[0.0] * 3] * 14)
    assert (thrice.low, thrice.high, thrice.trials) == (once.low, once.high, 60)


def test_equal_arms_still_get_an_interval():
    same = paired_difference([[(1.0, 1.0)]] * 10 + [[(0.0, 0.0)]] * 10)
    assert (same.value, same.p_value) == (0, 1)
    assert same.low < -0.05 < 0.05 < same.high


@pytest.mark.parametrize("repeats", [1, 3])
def test_intervals_cover_the_truth_when_tasks_differ_widely(repeats):
    draw, rounds = random.Random(repeats), 400
    rate_hits = difference_hits = 0
    for _ in range(rounds):
        chances = [draw.betavariate(0.3, 0.7) for _ in range(40)]
        pairs = [
            [(float(draw.random() < chance), float(draw.random() < (1 + chance) / 2)) for _ in range(repeats)]
            for chance in chances
        ]
        found, change = rate([old for old, _ in task] for task in pairs), paired_difference(pairs)
        rate_hits += found.low <= 0.3 <= found.high
        difference_hits += change.low <= 0.35 <= change.high
    assert 0.92 <= rate_hits / rounds <= 0.99
    assert 0.92 <= difference_hits / rounds <= 0.99
