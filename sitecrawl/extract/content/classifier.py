"""The chance that a block is main content: word weights, then boosted trees. scripts/train_classifier.py fits both."""

import json
import math
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from sitecrawl.extract.content.blocks import TextBlock
from sitecrawl.extract.content.features import Features, clues_of


@dataclass(frozen=True)
class Classifier:
    """The fitted model, as classifier.json holds it."""

    weights: list[dict[str, float]]
    """For each kind of clue, a weight for each word."""
    trees: list[Any]
    """A tree is a number, or [feature, threshold, tree for at most that, tree for more]."""

    def chances(self, blocks: list[TextBlock], title: str) -> list[float]:
        return [self._chance(row) for row in Features(blocks, title, self.clue_scores(blocks)).rows()]

    def clue_scores(self, blocks: list[TextBlock]) -> list[list[float]]:
        # fsum, because a set's order differs between processes and must not change the sum.
        return [
            [
                math.fsum([weights.get(word, 0) for word in words]) / math.sqrt(len(words) + 1)
                for words, weights in zip(clues, self.weights, strict=True)
            ]
            for clues in clues_of(blocks)
        ]

    def _chance(self, row: list[float]) -> float:
        total = 0.0
        for tree in self.trees:
            while type(tree) is list:
                tree = tree[2] if row[tree[0]] <= tree[1] else tree[3]
            total += tree
        return 1 / (1 + math.exp(-total))


@cache
def shipped() -> Classifier:
    return Classifier(**json.loads(files(__package__).joinpath("classifier.json").read_bytes()))
