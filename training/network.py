"""The base encoder in PyTorch, frozen, with low-rank updates. `encoder.py` runs the same in ONNX."""

import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from safetensors.torch import load, save_file
from torch import Tensor, nn
from torch.nn import functional

from deskbell.understanding.encoder import (
    EPSILON,
    FIRST_POSITION,
    FROZEN_LAYERS,
    HEADS,
    LAYERS,
    PADDING,
    WIDTH,
    distance_buckets,
    read_base_model_file,
)

T = TypeVar("T")

DROPOUT = 0.1
WARM_UP = 0.06
# Without bfloat16 instructions it is slower than float32.
DTYPE = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


class Network(nn.Module):
    def __init__(self, rank: int, **heads: Tensor) -> None:
        super().__init__()
        base = load(read_base_model_file("model.safetensors"))
        self.base = {name: each.to(DTYPE) if "LayerNorm" not in name else each for name, each in base.items()}
        self.biases = base["encoder.relative_attention_bias.weight"][distance_buckets()].permute(2, 0, 1)
        self.trained = {name: nn.Parameter(each) for name, each in heads.items()}
        for name, each in base.items():
            if (
                name.startswith("encoder.layer.")
                and each.dim() == 2
                and int(name.split(".")[2]) >= FROZEN_LAYERS
            ):
                layer, (outputs, inputs) = name.removesuffix(".weight"), each.shape
                self.trained[f"{layer}.down"] = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
                self.trained[f"{layer}.up"] = nn.Parameter(torch.zeros(outputs, rank))

    def _linear(self, states: Tensor, name: str) -> Tensor:
        flat = states.to(DTYPE).flatten(0, 1)
        result = functional.linear(flat, self.base[f"{name}.weight"], self.base[f"{name}.bias"])
        if f"{name}.up" in self.trained:
            down, up = self.trained[f"{name}.down"].to(DTYPE), self.trained[f"{name}.up"].to(DTYPE)
            result = torch.addmm(result, flat @ down.T, up.T)
        return result.unflatten(0, states.shape[:2])

    def _norm(self, states: Tensor, name: str) -> Tensor:
        scale, bias = self.base[f"{name}.LayerNorm.weight"], self.base[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(states, (WIDTH,), scale, bias, EPSILON)

    def forward(self, ids: Tensor, added: Tensor | float = 0.0) -> Tensor:
        length = ids.shape[1]
        words = self.base["embeddings.word_embeddings.weight"][ids].float()
        positions = self.base["embeddings.position_embeddings.weight"][FIRST_POSITION:][:length]
        states = functional.dropout(self._norm(words + positions, "embeddings"), DROPOUT)
        bias = self.biases[:, :length, :length].masked_fill((ids == PADDING)[:, None, None, :], -1e4)
        for number in range(LAYERS):
            layer = f"encoder.layer.{number}"
            states = states + added if number == FROZEN_LAYERS else states
            lowered = states.to(DTYPE)
            query, key, value = (
                self._linear(lowered, f"{layer}.attention.attn.{part}")
                .unflatten(2, (HEADS, -1))
                .transpose(1, 2)
                .float()
                for part in "qkv"
            )
            attended = functional.scaled_dot_product_attention(query, key, value, bias)
            attended = self._linear(attended.transpose(1, 2).flatten(2), f"{layer}.attention.attn.o")
            states = self._norm(states + attended, f"{layer}.attention")
            inner = functional.gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states = self._norm(states + self._linear(inner, f"{layer}.output.dense"), f"{layer}.output")
        return states

    def fit(
        self, batches: Sequence[T], batch_loss: Callable[[T], Tensor], rate: float, head_rate: float
    ) -> None:
        groups = [
            {"params": [each for name, each in self.trained.items() if "." in name], "lr": rate},
            {"params": [each for name, each in self.trained.items() if "." not in name], "lr": head_rate},
        ]
        optimizer, count = torch.optim.AdamW(groups, weight_decay=0.01, fused=True), len(batches)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer,
            lambda step: min((step + 1) / (WARM_UP * count), (count - step) / ((1 - WARM_UP) * count)),
        )
        started, recent = time.monotonic(), 0.0
        for step, batch in enumerate(batches, 1):
            (loss := batch_loss(batch)).backward()
            nn.utils.clip_grad_norm_(self.trained.values(), 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            recent += loss.item()
            if step % 100 == 0:
                print(
                    f"{step}/{count}: loss {recent / 100:.3f}, {time.monotonic() - started:.0f} s",
                    file=sys.stderr,
                )
                recent = 0.0

    def save(self, file: Path, **more: Tensor) -> None:
        save_file({name: each.detach().half() for name, each in (self.trained | more).items()}, file)


def pad_rows(rows: Sequence[Sequence[int]], filler: int = PADDING) -> Tensor:
    """Pads to a multiple of four, since the matrix kernels are compiled anew for each shape."""
    width = -(-max(map(len, rows)) // 4) * 4
    return torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows])


def mean_pool(states: Tensor, ids: Tensor) -> Tensor:
    real = (ids != PADDING)[..., None]
    return (states * real).sum(1) / real.sum(1)
