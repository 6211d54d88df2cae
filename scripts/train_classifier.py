"""Fit the block classifier, and measure it on sites that it has not seen.

    pip install '.[train]'
    python scripts/train_classifier.py PAGES.jsonl.xz ...

Each line of the data has `url`, `type`, `html` and `main_content`. The shipped model was fitted to the development
split of WCXB, the Web Content Extraction Benchmark by Murrough Foley (CC-BY-4.0).
"""

import json
import lzma
import math
import sys
import zlib
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean
from urllib.parse import urlsplit

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from sitecrawl.extract.content import candidate
from sitecrawl.extract.content.blocks import TextBlock, text_blocks_in, tokens_of
from sitecrawl.extract.content.classifier import Classifier
from sitecrawl.extract.content.comments import take_comments
from sitecrawl.extract.content.features import CLUES, Features, clues_of
from sitecrawl.extract.content.selection import choose
from sitecrawl.extract.facts.metadata import read_metadata
from sitecrawl.extract.layout.paths import find_heading
from sitecrawl.extract.links import Base
from sitecrawl.extract.standardize.deferred import place_deferred
from sitecrawl.extract.suspects import Suspects
from sitecrawl.extract.tree import Tree
from sitecrawl.models import Page
from sitecrawl.scope.preview import PreviewMap

MODEL = Path(__file__).parents[1] / "sitecrawl" / "extract" / "content" / "classifier.json"
FOLDS = set(range(5))
# A word must turn up on this many sites, so that the model holds no rule for a single one.
MIN_SITES = 10
SHINGLE = 4


@dataclass
class Example:
    site: str
    kind: str
    title: str
    truth: Counter[str]
    blocks: list[TextBlock]
    labels: list[bool]
    is_settled: bool

    @property
    def fold(self) -> int:
        return zlib.crc32(self.site.encode()) % len(FOLDS)

    @property
    def weights(self) -> list[float]:
        """Each page counts about the same, and in it each block by its length."""
        sizes = [len(block.words) ** 0.8 for block in self.blocks]
        content = sum(size for size, label in zip(sizes, self.labels, strict=True) if label)
        return [100 * size / (content + 0.2 * sum(sizes) + 10) for size in sizes]

    def f1(self, kept: list[bool]) -> float:
        found = Counter(word for block, keep in zip(self.blocks, kept, strict=True) if keep for word in block.words)
        both = found.total() + self.truth.total()
        return 2 * (found & self.truth).total() / both if both else 1


def read_example(record: dict[str, str]) -> Example:
    tree, page = Tree(record["html"]), Page(record["url"])
    types = read_metadata(tree, page).types
    blocks, is_settled = [], True
    if tree.body is not None:
        place_deferred(tree.body)
        take_comments(tree.body, find_heading(tree.body, page.title), types)
        base = Base.of(tree, page.url, PreviewMap("", ""), has_routes=False)
        root, is_settled = candidate(tree.body, page, Suspects(tree.body, page, base, None))
        blocks = text_blocks_in(root)[1]
    truth, site = record["main_content"], urlsplit(page.url).netloc
    return Example(
        site, record["type"], page.title, Counter(tokens_of(truth)), blocks, label(blocks, truth), is_settled
    )


def label(blocks: list[TextBlock], truth: str) -> list[bool]:
    """A block is content if most of its words stand in runs that the truth has, or if it is one of its lines."""
    wanted, words = tokens_of(truth), [word for block in blocks for word in block.words]
    shingles = {tuple(wanted[n : n + SHINGLE]) for n in range(len(wanted))}
    lines = Counter(tuple(tokens_of(line)) for line in truth.splitlines())
    covered = np.zeros(len(words))
    for n in range(len(words)):
        if tuple(words[n : n + SHINGLE]) in shingles:
            covered[n : n + SHINGLE] = 1
    labels, at, seen, whole = [], 0, Counter[str](), " ".join(wanted)
    for block in blocks:
        text, size = " ".join(block.words), len(block.words)
        seen[text] += 1
        is_extra_copy = size > 8 and seen[text] > max(whole.count(text), 1)
        is_found = covered[at : at + size].mean() >= 0.5 or seen[text] <= lines[tuple(block.words)]
        labels.append(is_found and not is_extra_copy)
        at += size
    return labels


class WordWeights:
    """Logistic regression on each kind of clue, for any choice of folds."""

    def __init__(self, examples: list[Example]) -> None:
        clues = [(example.site, row) for example in examples for row in clues_of(example.blocks)]
        self._labels, self._weights = (
            np.concatenate([getattr(e, name) for e in examples]) for name in ("labels", "weights")
        )
        self._folds = np.concatenate([[example.fold] * len(example.blocks) for example in examples])
        self._matrices, self._fitted = [], {}
        for n in range(len(CLUES)):
            sites = Counter(word for _, word in {(site, word) for site, row in clues for word in row[n]})
            common = {word for word, count in sites.items() if count >= MIN_SITES}
            rows = (dict.fromkeys(row[n] & common, 1 / math.sqrt(len(row[n]) + 1)) for _, row in clues)
            vectorizer = DictVectorizer()
            self._matrices.append((vectorizer.fit_transform(rows), vectorizer.feature_names_))

    def of(self, folds: set[int]) -> list[dict[str, float]]:
        if (key := frozenset(folds)) not in self._fitted:
            chosen = np.isin(self._folds, list(folds))
            self._fitted[key] = [self._fit(matrix[chosen], words, chosen) for matrix, words in self._matrices]
        return self._fitted[key]

    def _fit(self, matrix, words: list[str], chosen: np.ndarray) -> dict[str, float]:
        model = LogisticRegression(C=0.3, fit_intercept=False, tol=1e-3)
        pairs = zip(words, model.fit(matrix, self._labels[chosen], self._weights[chosen]).coef_[0], strict=True)
        return {word: round(float(weight), 2) for word, weight in pairs if abs(weight) >= 0.15}


def fit_trees(examples: list[Example], rows: list[np.ndarray]) -> list[object]:
    labels, weights = (np.concatenate([getattr(e, name) for e in examples]) for name in ("labels", "weights"))
    model = HistGradientBoostingClassifier(
        learning_rate=0.06, max_iter=150, max_leaf_nodes=24, min_samples_leaf=200, max_features=0.25,
        l2_regularization=50, early_stopping=False, random_state=0,
    )  # fmt: skip
    model.fit(np.concatenate(rows), labels, weights)
    return [round(float(model._baseline_prediction.item()), 3), *(nested(tree.nodes) for [tree] in model._predictors)]


def nested(nodes: np.ndarray, at: int = 0) -> object:
    node = nodes[at]
    if node["is_leaf"]:
        return round(float(node["value"]), 3)
    threshold = float(f"{node['num_threshold']:.5g}")
    return [int(node["feature_idx"]), threshold, nested(nodes, node["left"]), nested(nodes, node["right"])]


def fit(examples: list[Example], weights: WordWeights, folds: set[int]) -> Classifier:
    """The trees learn from word weights that were fitted to other sites, as they will be in use."""
    examples = [example for example in examples if example.fold in folds and any(example.labels)]
    rows = []
    for example in examples:
        scores = Classifier(weights.of(folds - {example.fold}), []).clue_scores(example.blocks)
        rows.append(np.array(list(Features(example.blocks, example.title, scores).rows()), dtype=np.float32))
    return Classifier(weights.of(folds), fit_trees(examples, rows))


def cross_validate(examples: list[Example], weights: WordWeights) -> None:
    scores = defaultdict(list)
    for fold in FOLDS:
        model = fit(examples, weights, FOLDS - {fold})
        for example in (example for example in examples if example.fold == fold):
            kept = [True] * len(example.blocks)
            if example.blocks and not example.is_settled:
                kept = choose(example.blocks, model.chances(example.blocks, example.title))
            scores[example.kind].append(example.f1(kept))
            scores["all"].append(example.f1(kept))
    for kind, values in sorted(scores.items()):
        print(f"{kind:14}{len(values):5} pages  F1 {mean(values):.3f}")


def main() -> None:
    examples = []
    for name in sys.argv[1:]:
        with lzma.open(name, "rt", encoding="utf-8") as lines:
            examples += (read_example(json.loads(line)) for line in lines)
    weights = WordWeights([example for example in examples if any(example.labels)])
    model = fit(examples, weights, FOLDS)
    MODEL.write_text(json.dumps(asdict(model), separators=(",", ":"), sort_keys=True) + "\n")
    cross_validate(examples, weights)


if __name__ == "__main__":
    main()
