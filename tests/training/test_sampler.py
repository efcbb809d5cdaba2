import numpy as np
import pytest
from support import edge_set

from nextpick import MIS, read_examples
from nextpick.core.example import Example
from nextpick.models.spec import ModelSpec
from nextpick.training.sampler import Sampler

FIRST = np.zeros(1, int)


def test_targets_are_the_labels_edges_that_are_not_shown(labelled, rng):
    examples = read_examples(labelled("tsp"), limit=3)
    sampler, sizes = Sampler(examples, ModelSpec("tsp", "input_bit"), "uniform", False, 0), set()
    for _ in range(100):
        batch = sampler.draw(np.arange(3), rng)
        for member, example in enumerate(examples):
            mine = batch.graph.owners == member
            shown, wanted = (
                {frozenset(edge) for edge in batch.graph.choices[mine & marks].tolist()}
                for marks in (batch.graph.edges[:, 1] == 1, batch.targets)
            )
            assert not shown & wanted
            assert shown | wanted == edge_set(example.solutions[0])
            sizes.add(len(shown))
    assert sizes == set(range(20))


def test_nar_training_shows_nothing_and_draws_among_the_optima(rng):
    example = Example(MIS([(0, 1), (1, 2), (2, 3), (3, 0)]), (np.array([0, 2]), np.array([1, 3])))
    sampler = Sampler([example], ModelSpec("mis"), "empty", False, 0)
    drawn = {tuple(sampler.draw(FIRST, rng).targets.tolist()) for _ in range(20)}
    assert drawn == {(True, False, True, False), (False, True, False, True)}


def test_guided_sampling_shows_the_surest_decisions_first_and_starts_again(rng):
    sampler = Sampler(
        [Example(MIS([], size=30), (np.arange(30),))], ModelSpec("mis"), "guided", False, 0
    )
    sampler.shown[:] = False
    counts = []
    for _ in range(40):
        batch = sampler.draw(FIRST, rng)
        counts.append(len(batch.graph.origins))
        assert batch.graph.origins.tolist() == list(range(counts[-1]))
        sampler.observe(batch, 100.0 * batch.graph.origins.astype(np.float32), rng)
    assert counts.count(30) > 2
    assert min(counts) < 6


def test_augmenting_turns_the_points_and_keeps_the_lengths(labelled, rng):
    examples = read_examples(labelled("tsp"), limit=1)
    still, turned = (
        Sampler(examples, ModelSpec("tsp"), "empty", augment, 0).draw(FIRST, rng).graph.edges[:, 0]
        for augment in (False, True)
    )
    assert turned[:, 2] == pytest.approx(still[:, 2], abs=1e-5)
    assert turned[:, 5] != pytest.approx(still[:, 5], abs=0.01)
