import random
from itertools import chain, islice

import pytest

from baselines.engine.batching import batches_after, by_length, epoch_batches
from baselines.engine.tagger.windows import plan_windows

LENGTHS = random.Random(0).choices(range(1, 200), k=1001)


def test_an_epoch_has_each_item_once_and_little_padding():
    batches = epoch_batches(LENGTHS, 8, seed=0, epoch=0)
    assert sorted(chain(*batches)) == list(range(1001))
    assert sum(len(batch) * max(LENGTHS[item] for item in batch) for batch in batches) < 1.1 * sum(LENGTHS)


def test_order_is_a_function_of_seed_and_epoch():
    first = epoch_batches(LENGTHS, 8, 0, 0)
    assert first == epoch_batches(LENGTHS, 8, 0, 0)
    assert first not in (epoch_batches(LENGTHS, 8, 1, 0), epoch_batches(LENGTHS, 8, 0, 1))


@pytest.mark.parametrize("step", [1, 125, 126, 127, 300])
def test_batches_go_on_from_any_step(step):
    assert next(batches_after(step, LENGTHS, 8, 0)) == next(
        islice(batches_after(0, LENGTHS, 8, 0), step, None)
    )


def test_prediction_takes_the_longest_first():
    assert by_length([2, 9, 5], 2) == [[1, 2], [0]]


@pytest.mark.parametrize("seed", range(20))
def test_windows_cover_each_word_once_within_their_size(seed):
    chance = random.Random(seed)
    sizes = chance.choices(range(1, 9), k=chance.randrange(300))
    breaks = [word for word in range(len(sizes)) if chance.random() < 0.1]
    windows = list(plan_windows(sizes, breaks, 24, 6))
    assert [word for core, _ in windows for word in core] == list(range(len(sizes)))
    for core, seen in windows:
        assert seen.start <= core.start < core.stop <= seen.stop
        assert sum(sizes[core.start : core.stop]) <= 24
        assert max(sum(sizes[seen.start : core.start]), sum(sizes[core.stop : seen.stop])) <= 6


def test_windows_end_with_a_sentence_and_see_beyond_it():
    assert list(plan_windows([1] * 10, [0, 3, 7], 5, 2)) == [
        (range(0, 3), range(0, 5)),
        (range(3, 7), range(1, 9)),
        (range(7, 10), range(5, 10)),
    ]
