"""Fits the tagger: acts for the whole message, and a clause role and a detail role for each word."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from deskbell.understanding.encoder import PADDING, WIDTH, WORD, tokenize, tokenize_word
from deskbell.understanding.reading import ACTS, CLAUSE_ROLES, CONTEXTS, SPAN_ROLES
from training.augmentation import Augmenter
from training.examples import Example, Mark
from training.network import Network, mean_pool, pad_rows

RANK, RATE, HEAD_RATE = 24, 3e-4, 1e-2
TOKENS_PER_BATCH = 768
SHORT = 24
REPLAYED, TOUCH_UP_PACE = 4000, 0.2
IGNORED = -100
SIZES = {"whole": len(ACTS), "anywhere": len(ACTS), "clauses": len(CLAUSE_ROLES), "spans": len(SPAN_ROLES)}


def _targets(example: Example, marks: Sequence[Mark], roles: Sequence[str | None], length: int) -> list[int]:
    """The role to predict for each token. A word's role goes on its first token."""
    targets = [IGNORED]
    for word in WORD.finditer(example.text):
        role = next(
            (mark.role for mark in marks if mark.start < word.end() and word.start() < mark.end), None
        )
        targets += [roles.index(role), *[IGNORED] * (len(tokenize_word(word[0])) - 1)]
    return targets[: length - 1]


def _batches(examples: Sequence[Example], random: Random) -> list[list[Example]]:
    """Batches examples by length, so that little is padding."""
    sized = [(len(tokenize(WORD.findall(each.text))[0]), each) for each in examples]
    batches: list[list[Example]] = [[]]
    for length, each in sorted(sized, key=lambda pair: (-(-pair[0] // 4), random.random())):
        if len(batches[-1]) >= min(TOKENS_PER_BATCH // (-(-length // 4) * 4), 48):
            batches.append([])
        batches[-1].append(each)
    return random.sample(batches, len(batches))


def train_tagger(examples: Sequence[Example], file: Path, epochs: int, new: Sequence[Example] = ()) -> None:
    """Trains the tagger. With `new`, it fine-tunes the file's weights on those and a sample of the rest."""
    random = Random(0)
    network = Network(
        RANK,
        contexts=torch.zeros(len(CONTEXTS), WIDTH),
        cases=torch.zeros(3, WIDTH),
        **{name: torch.randn(size, WIDTH) * 0.02 for name, size in SIZES.items()},
        **{f"{name}_bias": torch.full((size,), -2.5) for name, size in SIZES.items()},
    )
    trained = network.trained
    if new:
        saved = load_file(file)
        for name, each in trained.items():
            each.data = saved[name].float() * (10 if name in ("cases", "contexts") else 1)

    def apply(head: str, states: Tensor) -> Tensor:
        return functional.linear(states, trained[head], trained[f"{head}_bias"])

    def batch_loss(batch: Sequence[Example]) -> Tensor:
        tokens = [tokenize(WORD.findall(each.text)) for each in batch]
        ids, cases = pad_rows([each[0] for each in tokens]), pad_rows([each[1] for each in tokens], 0)
        contexts = torch.tensor([CONTEXTS.index(each.contexts[0]) for each in batch])
        # These have the heads' learning rate, and must move more slowly.
        states = network(ids, 0.1 * (trained["cases"][cases] + trained["contexts"][contexts][:, None]))
        anywhere = apply("anywhere", states).masked_fill((ids == PADDING)[..., None], -1e4).amax(1)
        acts = torch.tensor([[float(act in each.acts) for act in ACTS] for each in batch])
        logits = apply("whole", mean_pool(states, ids)) + anywhere
        loss = functional.binary_cross_entropy_with_logits(logits, acts, reduction="sum") / len(batch)
        for head, roles, weight in (("clauses", CLAUSE_ROLES, 1.0), ("spans", SPAN_ROLES, 2.5)):
            rows = [
                [*_targets(each, getattr(each, head), roles, len(own)), IGNORED]
                for each, (own, _) in zip(batch, tokens, strict=True)
            ]
            loss += weight * functional.cross_entropy(
                apply(head, states).transpose(1, 2), pad_rows(rows, IGNORED)
            )
        return loss

    augmenter = Augmenter(examples, random)
    if new:
        rounds = [[*new, *new, *random.sample(examples, REPLAYED)] for _ in range(epochs)]
    else:
        # Short replies are most of what visitors type, and cost little to see twice.
        rounds = [[*examples, *(each for each in examples if len(each.text) <= SHORT)]] * epochs
    batches = [batch for each in rounds for batch in _batches([*map(augmenter.vary, each)], random)]
    pace = TOUCH_UP_PACE if new else 1
    network.fit(batches, batch_loss, pace * RATE, pace * HEAD_RATE)
    network.save(
        file,
        calibration=torch.tensor([1.0, 0.0]),
        cases=0.1 * trained["cases"],
        contexts=0.1 * trained["contexts"],
    )
