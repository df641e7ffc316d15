"""Running a network over windows to predict, in batches that suit the device."""

from collections.abc import Callable, Iterator, Sequence

import torch
from torch import Tensor

from baselines.engine.batching import by_length, by_tokens
from baselines.engine.runtime import Runtime
from baselines.engine.tagger.words import Item

# On CUDA, each unit of the batch size stands for one token for each of these in the card: 64 a GiB.
CARD_BYTES_PER_TOKEN = 1 << 24
MAX_TOKENS = 1 << 16  # of a batch
MAX_UNREAD_BATCHES, MAX_UNREAD_BYTES = 32, 1 << 26

Forward = Callable[[list[Item]], Tensor]
Answered = tuple[list[Item], Tensor]


def predicted_rows(
    forward: Forward, items: Sequence[Item], runtime: Runtime, batch_size: int, *, fp16: bool
) -> Iterator[Answered]:
    """Yield each batch with what `forward` gives for it, on the CPU."""
    lengths, is_cuda = [len(item.ids) for item in items], runtime.device.type == "cuda"
    if is_cuda:
        memory = torch.cuda.get_device_properties(runtime.device).total_memory
        batches = by_tokens(lengths, min(batch_size * memory // CARD_BYTES_PER_TOKEN, MAX_TOKENS))
    else:
        batches = by_length(lengths, batch_size)

    def answer(batch: list[Item], *, fp16: bool) -> list[Answered]:
        """We chose the size of a card's batches, so we also halve one that does not fit."""
        try:
            with torch.no_grad(), runtime.autocast(fp16=fp16):
                return [(batch, forward(batch))]
        except torch.OutOfMemoryError:  # it holds the activations until this block ends
            if not is_cuda or len(batch) == 1:
                raise
        middle = len(batch) // 2
        return [*answer(batch[:middle], fp16=fp16), *answer(batch[middle:], fp16=fp16)]

    shown = runtime.progress(batches, "predict") if len(batches) > 1 else batches
    answers = (part for indices in shown for part in answer([items[n] for n in indices], fp16=fp16))
    for batch, rows in _read_together(answers) if is_cuda else answers:
        has_overflowed = fp16 and not rows.isfinite().all()
        for part, own in answer(batch, fp16=False) if has_overflowed else [(batch, rows)]:
            yield part, own.cpu()


def _read_together(answers: Iterator[Answered]) -> Iterator[Answered]:
    """Copy many batches' rows to the CPU at once, since each copy empties the GPU's queue of work."""
    while True:
        batches, unread = [], []
        for batch, rows in answers:
            batches.append(batch)
            unread.append(rows)
            if len(unread) == MAX_UNREAD_BATCHES or sum(own.nbytes for own in unread) > MAX_UNREAD_BYTES:
                break
        if not unread:
            return
        yield from zip(batches, torch.cat(unread).cpu().split(list(map(len, unread))), strict=True)
