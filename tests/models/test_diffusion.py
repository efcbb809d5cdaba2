import itertools

import numpy as np
import pytest

from nextpick.models.diffusion import corrupt, posterior, schedule


def transition(start, stop):
    """By multiplying out the single steps."""
    matrix = np.eye(2)
    for beta in np.linspace(1e-4, 0.02, 1000)[start:stop]:
        matrix = matrix @ ((1 - beta) * np.eye(2) + beta / 2)
    return matrix


@pytest.mark.parametrize(("time", "earlier"), [(1000, 700), (300, 120), (9, 0)])
def test_the_posterior_equals_bayes_rule_by_enumeration(time, earlier):
    for clean, bit in itertools.product((0.0, 0.3, 1.0), (0, 1)):
        joint = transition(0, earlier) * transition(earlier, time)[:, bit]
        expected = np.array([1 - clean, clean]) @ (joint[:, 1] / joint.sum(axis=1))
        assert posterior(np.array([clean]), np.array([bit]), time, earlier) == pytest.approx(
            expected
        )


def test_noise_flips_bits_as_often_as_the_chain(rng):
    flipped = corrupt(np.zeros(100_000, bool), np.full(100_000, 200), rng).mean()
    assert flipped == pytest.approx(transition(0, 200)[0, 1], abs=0.005)


def test_the_schedule_is_the_cosine_one():
    assert schedule(4) == [1000, 618, 293, 77, 0]
