"""The encoder behind the tagger and the matcher: a base model plus our low-rank updates.

The two are merged, quantized and written as an ONNX graph once, into the user's cache.
"""

import hashlib
import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path
from safetensors.numpy import load

from deskbell.embeddings.loader import get_model_file
from deskbell.embeddings.local import create_onnx_session
from deskbell.embeddings.schemas import Vectors
from deskbell.infra.errors import Unavailable
from deskbell.infra.settings import load_settings

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer


BASE_MODEL = "sentence-transformers/all-mpnet-base-v2"
DIGESTS = {
    "tokenizer.json": "b8be2c30ba5dd723a6d5ee26d013da103d5408d92ddcb23747622f9e48f1d842",
    "model.safetensors": "78c0197b6159d92658e319bc1d72e4c73a9a03dd03815e70e555c5ef05615658",
}
LAYERS = 12
WIDTH = 768
HEADS = 12
FIRST_TOKEN = 0
PADDING = 1
LAST_TOKEN = 2
UNKNOWN_TOKEN = 104
FROZEN_LAYERS = 3
"""The first layers have no updates, which spares training their backward pass."""
FIRST_POSITION = 2
EPSILON = 1e-5
MAX_TOKENS = 128
MAX_TOKENS_PER_WORD = 12
WEIGHTS_DIR = Path(__file__).with_name("weights")

# Letters are named by what they are not, as \w leaves out the vowel signs of many scripts.
WORD = re.compile(r"[^\s!-/:-@\[-`{-~¡-¿\u2000-\u303f\ufe00-\uffff\U0001f000-\U0001faff]+|[^\s\ufe0f]")

Weights = Mapping[str, NDArray[Any]]


def read_base_model_file(name: str) -> bytes:
    content = Path(get_model_file(BASE_MODEL, name)).read_bytes()
    if hashlib.sha256(content).hexdigest() != DIGESTS[name]:
        raise Unavailable(f"{name} of {BASE_MODEL} is not the file that the reader was trained on.")
    return content


@cache
def _tokenizer() -> "CompiledTokenizer":
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_str(read_base_model_file("tokenizer.json").decode())
    tokenizer.padding = tokenizer.truncation = None
    return tokenizer.compile()


@lru_cache(maxsize=20_000)
def tokenize_word(word: str) -> tuple[int, ...]:
    """Returns a word's token ids. An emoji is spelled by its Unicode name, as the vocabulary has none."""
    spelled = "'" if word in "’‘`" else word
    ids = _tokenizer().encode(spelled, add_special_tokens=False).ids
    if ids == [UNKNOWN_TOKEN] and len(word) == 1:
        ids = _tokenizer().encode(unicodedata.name(word, word), add_special_tokens=False).ids
    return tuple(ids[:MAX_TOKENS_PER_WORD]) or (UNKNOWN_TOKEN,)


def tokenize(words: Sequence[str]) -> tuple[list[int], list[int]]:
    """Token ids, and each one's letter case, which the base model cannot see: lower, title or upper."""
    ids = [FIRST_TOKEN]
    cases = [0]
    for word in words:
        ids += (tokens := tokenize_word(word))
        cases += [2 if word.isupper() and len(word) > 1 else int(word[0].isupper())] * len(tokens)
    return [*ids[: MAX_TOKENS - 1], LAST_TOKEN], [*cases[: MAX_TOKENS - 1], 0]


def distance_buckets() -> NDArray[np.int64]:
    """MPNet's bucket for each pair of tokens: exact up to 8 apart, then logarithmic, and by direction."""
    ahead = np.arange(MAX_TOKENS)[None] - np.arange(MAX_TOKENS)[:, None]
    far = 8 + (2 * np.log2(np.maximum(np.abs(ahead), 8) / 8)).astype(np.int64)
    return np.asarray(np.where(np.abs(ahead) < 8, np.abs(ahead), np.minimum(far, 15)) + 16 * (ahead > 0))


class Encoder:
    def __init__(self, file: Path) -> None:
        content = file.read_bytes()
        trained = load(content)
        self.heads = {name: each.astype(np.float32) for name, each in trained.items() if "." not in name}
        digest = hashlib.sha256(content + Path(__file__).read_bytes()).hexdigest()[:24]
        folder = user_cache_path("deskbell").joinpath(load_settings().cache_dir or "")
        cached = folder / f"{file.stem}-{digest}.onnx"
        self._session = create_onnx_session(
            cached if cached.exists() else _cache_graph(_build_graph(trained), cached)
        )

    def encode(self, ids: Sequence[int], added: Vectors) -> Vectors:
        """A vector for each token. `added` goes onto their states before the first trained layer."""
        states: Vectors = self._session.run(None, {"ids": np.array([ids]), "added": added[None]})[0][0]
        return states


def _cache_graph(graph: bytes, path: Path) -> bytes:
    # A cache that cannot be written only costs time at the next start.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        (draft := path.with_suffix(f".{os.getpid()}")).write_bytes(graph)
        for outdated in {*path.parent.glob(f"{path.stem.partition('-')[0]}-*.onnx")} - {path}:
            outdated.unlink()
        draft.replace(path)
    return graph


def _build_graph(trained: Weights) -> bytes:
    """Builds MPNet with the trained updates, in ONNX Runtime's fused operators."""
    from onnx import TensorProto, helper, numpy_helper

    base = {
        **load(read_base_model_file("model.safetensors")),
        **{k: v.astype(np.float32) for k, v in trained.items()},
    }
    nodes: list[Any] = []
    constants: list[Any] = []

    def op(kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [each if isinstance(each, str) else constant(each) for each in inputs]
        nodes.append(helper.make_node(kind, names, [f"node{len(nodes)}"], **attributes))
        return str(nodes[-1].output[0])

    def constant(value: NDArray[Any]) -> str:
        constants.append(numpy_helper.from_array(value, f"constant{len(constants)}"))
        return str(constants[-1].name)

    def fused(kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        return op(kind, *inputs, domain="com.microsoft", **attributes)

    def merged(name: str) -> NDArray[Any]:
        update = base[f"{name}.up"] @ base[f"{name}.down"] if f"{name}.up" in base else 0
        return np.asarray(base[f"{name}.weight"] + update)

    def linear(states: str, *names: str) -> str:
        """Several layers with one input are run as one, side by side."""
        weight = np.concatenate([*map(merged, names)]).T
        scale = np.abs(weight).max(axis=0) / 63  # Seven bits: eight overflow on processors without VNNI.
        # Each token gets a scale of its own, or the huge states of a few would drown the rest.
        sizes = op("ReduceMax", op("Abs", states), axes=[2])
        product = fused(
            "DynamicQuantizeMatMul", op("Div", states, sizes), np.round(weight / scale).astype(np.int8), scale
        )
        return op("Add", op("Mul", product, sizes), np.concatenate([base[f"{name}.bias"] for name in names]))

    def norm(states: str, skipped: str, name: str) -> str:
        scale, bias = base[f"{name}.LayerNorm.weight"], base[f"{name}.LayerNorm.bias"]
        return fused("SkipLayerNormalization", states, skipped, scale, bias, epsilon=EPSILON)

    words = op("Gather", base["embeddings.word_embeddings.weight"].astype(np.float16), "ids")
    length = op("Shape", "ids", start=1)
    positions = base["embeddings.position_embeddings.weight"][FIRST_POSITION:][:MAX_TOKENS]
    states = norm(
        op("Cast", words, to=TensorProto.FLOAT), op("Slice", positions, np.array([0]), length), "embeddings"
    )
    biases = base["encoder.relative_attention_bias.weight"][distance_buckets()].transpose(2, 0, 1)[None]
    bias = op("Slice", biases, np.array([0, 0]), op("Concat", length, length, axis=0), np.array([2, 3]))
    for number in range(LAYERS):
        layer = f"encoder.layer.{number}"
        states = op("Add", states, "added") if number == FROZEN_LAYERS else states
        packed = linear(states, *(f"{layer}.attention.attn.{part}" for part in "qkv"))
        parts = [
            op("Slice", packed, np.array([n * WIDTH]), np.array([(n + 1) * WIDTH]), np.array([2]))
            for n in range(3)
        ]
        attended = fused("MultiHeadAttention", *parts, "", "", bias, num_heads=HEADS)
        states = norm(linear(attended, f"{layer}.attention.attn.o"), states, f"{layer}.attention")
        inner = fused("Gelu", linear(states, f"{layer}.intermediate.dense"))
        states = norm(linear(inner, f"{layer}.output.dense"), states, f"{layer}.output")
    inputs = [
        helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "tokens"]),
        helper.make_tensor_value_info("added", TensorProto.FLOAT, [1, "tokens", WIDTH]),
    ]
    output = helper.make_tensor_value_info(states, TensorProto.FLOAT, [1, "tokens", WIDTH])
    graph = helper.make_graph(nodes, "encoder", inputs, [output], constants)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString())
