"""A small network that ranks a mention's candidates by their features."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from baselines.engine.batching import batches_after, by_length
from baselines.linking.models.ranker.features import CandidateSet

WIDTH, DROPOUT = 64, 0.15
EPOCHS, MIN_STEPS, MAX_STEPS, BATCH_SIZE, LEARNING_RATE = 20, 150, 3000, 128, 0.005


class MatchScorer(nn.Module):
    """Each candidate also sees a max-pool over all candidates, so NIL can win when none of them is good."""

    def __init__(self, features: int) -> None:
        super().__init__()
        activation = nn.Sequential(nn.GELU(), nn.Dropout(DROPOUT))
        self.alone = nn.Sequential(nn.Linear(features, WIDTH), activation, nn.Linear(WIDTH, WIDTH), nn.GELU())
        self.together = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, 1))
        # Mask the features that were constant in training, such as context in a data set of bare terms.
        self.varied = nn.Buffer(torch.zeros(features))
        self.knows_nil = nn.Buffer(torch.tensor(False))
        self.fitted = nn.Buffer(torch.tensor(False))

    def forward(self, sets: Sequence[CandidateSet]) -> Tensor:
        rows = [torch.from_numpy(found.features) for found in sets]
        features = nn.utils.rnn.pad_sequence(rows, batch_first=True)  # (sets, candidates, features)
        sizes = torch.tensor([[len(row)] for row in rows])
        absent = torch.arange(features.shape[1]) >= sizes
        states = self.alone(features * self.varied)
        best = states.masked_fill(absent[..., None], -torch.inf).amax(1, keepdim=True)
        logits: Tensor = self.together(torch.cat([states, best.expand_as(states)], -1)).squeeze(-1)
        if not self.knows_nil:  # it is then the answer only where there is no other
            absent = absent | ((torch.arange(features.shape[1]) == 0) & (sizes > 1))
        return logits.masked_fill(absent, -torch.inf)

    def fit(self, sets: Sequence[CandidateSet], targets: Sequence[int], seed: int) -> None:
        """Fit the scorer first, since it selects the mentions that the cross-encoder trains on."""
        highest = torch.stack([torch.from_numpy(found.features).amax(0) for found in sets]).amax(0)
        lowest = torch.stack([torch.from_numpy(found.features).amin(0) for found in sets]).amin(0)
        self.varied[highest > lowest] = 1
        if 0 in targets:
            self.knows_nil.fill_(True)
        steps = min(max(EPOCHS * math.ceil(len(sets) / BATCH_SIZE), MIN_STEPS), MAX_STEPS)
        optimizer = torch.optim.AdamW(self.parameters(), weight_decay=0.05)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, steps, pct_start=0.1)
        batches = batches_after(0, [len(found.entities) for found in sets], BATCH_SIZE, seed)
        torch.manual_seed(seed)  # every process must draw the same dropout masks
        self.train()
        for _, batch in zip(range(steps), batches, strict=False):
            wanted = torch.tensor([targets[index] for index in batch])
            nn.functional.cross_entropy(self([sets[index] for index in batch]), wanted).backward()
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        self.fitted.fill_(True)

    @torch.no_grad()
    def log_probabilities(self, sets: Sequence[CandidateSet]) -> list[Tensor]:
        self.eval()
        rows: dict[int, Tensor] = {}
        for batch in by_length([len(found.entities) for found in sets], BATCH_SIZE):
            table = self([sets[index] for index in batch]).log_softmax(-1)
            rows |= {i: row[: len(sets[i].entities)] for i, row in zip(batch, table, strict=True)}
        return [rows[index] for index in range(len(sets))]
