"""Batches of items of like length, which waste little on padding."""

from collections.abc import Iterator, Sequence
from itertools import count, islice

import numpy as np

# Items are sorted within pools of this many batches, so that an item meets other neighbours in each epoch.
POOL_BATCHES = 32


def chunks(indices: Sequence[int], size: int) -> list[Sequence[int]]:
    return [indices[start : start + size] for start in range(0, len(indices), size)]


def by_length(lengths: Sequence[int], batch_size: int) -> list[Sequence[int]]:
    """Batch for prediction. The longest come first, so that a lack of memory shows at once."""
    return chunks(sorted(range(len(lengths)), key=lambda index: -lengths[index]), batch_size)


def epoch_batches(lengths: Sequence[int], batch_size: int, seed: int, epoch: int) -> list[Sequence[int]]:
    random = np.random.default_rng([seed, epoch])
    batches = []
    for pool in chunks(random.permutation(len(lengths)).tolist(), batch_size * POOL_BATCHES):
        batches += chunks(sorted(pool, key=lambda index: lengths[index]), batch_size)
    return [batches[index] for index in random.permutation(len(batches))]


def batches_after(step: int, lengths: Sequence[int], batch_size: int, seed: int) -> Iterator[Sequence[int]]:
    """Yield, without end, the training batches that follow the first `step` ones."""
    first_epoch, done = divmod(step, -(-len(lengths) // batch_size))
    epochs = (epoch_batches(lengths, batch_size, seed, epoch) for epoch in count(first_epoch))
    return islice((batch for batches in epochs for batch in batches), done, None)
