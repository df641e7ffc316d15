"""Finding the best dependency tree, by the Chu-Liu-Edmonds algorithm. Arcs may cross."""

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]
Nodes = NDArray[np.intp]


def best_heads(scores: Scores) -> list[int]:
    """Give each word's head in the best tree with one root. `scores` is (words, 1 + words): root first."""
    square = np.vstack([np.zeros(len(scores) + 1), np.nan_to_num(scores).clip(-1e6, 1e6)])
    heads = _arborescence(square)
    if (heads[1:] == 0).sum() > 1:
        square[:, 0] -= len(square) * np.ptp(square) + 1  # a second root now costs more than it can gain
        heads = _arborescence(square)
    return list(map(int, heads[1:]))


def _arborescence(scores: Scores) -> Nodes:
    """Contract each cycle of best heads into one node, and then open the cycles in reverse order."""
    scores, contracted = scores.copy(), []
    np.fill_diagonal(scores, -np.inf)
    heads: Nodes
    while len(cycle := _cycle(heads := scores.argmax(1))):
        rest = np.setdiff1d(np.arange(len(scores)), cycle)
        entering = scores[np.ix_(cycle, rest)] - scores[cycle, heads[cycle], None]
        leaving = scores[np.ix_(rest, cycle)]
        contracted.append((heads, rest, cycle[entering.argmax(0)], cycle[leaving.argmax(1)]))
        scores = np.block([[scores[np.ix_(rest, rest)], leaving.max(1)[:, None]], [entering.max(0), -np.inf]])
    for outer, rest, entries, exits in reversed(contracted):
        outer[rest] = np.where(heads[:-1] == len(rest), exits, rest[heads[:-1] % len(rest)])
        outer[entries[heads[-1]]] = rest[heads[-1]]
        heads = outer
    return heads


def _cycle(heads: Nodes) -> Nodes:
    """Give the nodes of one cycle, or none. Node 0 is the root, and its own head is ignored."""
    walk_of = {0: 0}
    for start in range(1, len(heads)):
        node, path = start, []
        while node not in walk_of:
            walk_of[node] = start
            path.append(node)
            node = int(heads[node])
        if walk_of[node] == start:
            return np.array(path[path.index(node) :], np.intp)
    return np.array([], np.intp)
