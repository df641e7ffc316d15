"""Batches of items of like length, which waste little on padding."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, islice, pairwise

import numpy as np

# Items are sorted within pools of this many batches, so that an item meets other neighbours in each epoch.
POOL_BATCHES = 32
WIDTHS = 7  # of the training batches on CUDA. An epoch's one smaller batch makes an eighth shape.


def chunks(indices: Sequence[int], size: int) -> list[Sequence[int]]:
    return [indices[start : start + size] for start in range(0, len(indices), size)]


def by_length(lengths: Sequence[int], batch_size: int) -> list[Sequence[int]]:
    """Batch for prediction. The longest come first, so that a lack of memory shows at once."""
    return chunks(sorted(range(len(lengths)), key=lambda index: -lengths[index]), batch_size)


def by_tokens(lengths: Sequence[int], tokens: int) -> list[Sequence[int]]:
    """Batch for prediction, with as many items as fit in `tokens` when they are padded, or else one."""
    batches: list[list[int]] = []
    for [index] in by_length(lengths, 1):
        if not batches or (len(batches[-1]) + 1) * lengths[batches[-1][0]] > tokens:
            batches.append([])
        batches[-1].append(index)
    return list(batches)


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


def few_widths(lengths: Sequence[int], batch_size: int) -> list[int]:
    """Choose the widths to pad training batches to, from the narrowest up.

    Start from those that some epochs would have, and keep dropping the one that saves the least padding.
    """
    batches = islice(batches_after(0, lengths, batch_size, seed=0), 1000)
    counts = Counter([max(lengths), *(max(lengths[item] for item in batch) for batch in batches)])
    while len(counts) > WIDTHS:
        narrow, wide = min(pairwise(sorted(counts)), key=lambda two: counts[two[0]] * (two[1] - two[0]))
        counts[wide] += counts.pop(narrow)
    return sorted(counts)
