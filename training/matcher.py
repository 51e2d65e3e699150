"""Fits the matcher's encoder, so that a request lies nearest to its own item among those of its menu."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from deskbell.understanding.encoder import WORD, tokenize
from deskbell.understanding.matcher import format_candidate
from training.augmentation import vary_request
from training.examples import Menu
from training.network import Network, mean_pool, pad_rows

RANK, RATE = 24, 4e-4
SHARPNESS = 20
REQUESTS_PER_BATCH = 32
REPLAYED, TOUCH_UP_PACE = 150, 0.75
NONE_FITS = 0.3
"""The similarity that a request's own item must pass, and that no item may reach if the menu lacks it."""

Batch = tuple[Menu, list[tuple[str, frozenset[str]]]]


def _batches(menu: Menu, random: Random) -> list[Batch]:
    """Batches a menu's requests by length, so that little is padding."""
    requests = [(vary_request(text, random), keys) for text, keys in menu.requests]
    requests.sort(key=lambda request: len(request[0]))
    parts = -(-len(requests) // REQUESTS_PER_BATCH)
    return [
        (menu, requests[n * len(requests) // parts : (n + 1) * len(requests) // parts]) for n in range(parts)
    ]


def train_matcher(menus: Sequence[Menu], file: Path, epochs: int, new: Sequence[Menu] = ()) -> None:
    """Trains the matcher. With `new`, it fine-tunes the file's weights on those and a sample of `menus`."""
    random, network = Random(0), Network(RANK)
    if new:
        saved = load_file(file)
        for name, each in network.trained.items():
            each.data = saved[name].float()

    def vectors(texts: Sequence[str]) -> Tensor:
        ids = pad_rows([tokenize(WORD.findall(text))[0] for text in texts])
        return functional.normalize(mean_pool(network(ids), ids))

    def batch_loss(batch: Batch) -> Tensor:
        menu, requests = batch
        # Many owners write no description.
        items = [
            format_candidate(name, about * (random.random() < 0.7)) for name, about in menu.items.values()
        ]
        similarities = vectors([text for text, _ in requests]) @ vectors(items).T
        log_probabilities = (SHARPNESS * functional.pad(similarities, (0, 1), value=NONE_FITS)).log_softmax(1)
        right = torch.tensor([[*(key in keys for key in menu.items), not keys] for _, keys in requests])
        by_request = -((log_probabilities * right).sum(1) / right.sum(1)).sum()
        # Also the other way round, so that no item becomes the nearest to everything.
        own = right[:, :-1]
        by_item = -(((SHARPNESS * similarities).log_softmax(0) * own).sum(1) / own.sum(1).clamp(min=1)).sum()
        return (by_request + by_item / 2) / REQUESTS_PER_BATCH

    batches: list[Batch] = []
    for _ in range(epochs):
        seen = [*new, *random.sample(menus, REPLAYED)] if new else menus
        one_pass = [batch for menu in seen for batch in _batches(menu, random)]
        batches += random.sample(one_pass, len(one_pass))
    rate = RATE * (TOUCH_UP_PACE if new else 1)
    network.fit(batches, batch_loss, rate, rate)
    network.save(file, weights=torch.tensor([SHARPNESS, 0, 0, 0, 0, SHARPNESS * NONE_FITS]))
