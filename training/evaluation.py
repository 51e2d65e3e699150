"""Calibrates the trained models on one half of the held-out files, and measures them on the other.

Both run the quantized models through the product's own code.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy.optimize import minimize
from scipy.special import log_expit, logit, logsumexp

from deskbell.understanding.context import Candidate
from deskbell.understanding.matcher import Matcher, correct_spelling
from deskbell.understanding.reading import ACTS, DANGER_KINDS, LIKELY, SURE, MessageReading
from deskbell.understanding.tagger import Tagger
from training.examples import Example, Menu


def _save_head(file: Path, name: str, values: Sequence[float]) -> None:
    save_file(load_file(file) | {name: np.array(values, dtype=np.float16)}, file)


def _readings(file: Path, examples: Sequence[Example]) -> list[MessageReading]:
    tagger = Tagger(file)
    return [tagger.read(each.text, each.contexts[n % len(each.contexts)]) for n, each in enumerate(examples)]


def calibrate_tagger(file: Path, examples: Sequence[Example]) -> None:
    """Platt scaling: one slope and one offset for the logits of all acts."""
    _save_head(file, "calibration", [1, 0])
    scores = np.array([[each.acts[act] for act in ACTS] for each in _readings(file, examples)])
    signs = np.array([[1 if act in each.acts else -1 for act in ACTS] for each in examples])
    logits = logit(scores.clip(1e-9, 1 - 1e-7))
    _save_head(
        file, "calibration", minimize(lambda x: -log_expit(signs * (x[0] * logits + x[1])).sum(), [1, 0]).x
    )


def _requests(menus: Sequence[Menu]) -> Iterator[tuple[str, list[Candidate], frozenset[str]]]:
    for menu in menus:
        candidates = [Candidate(key, (name,), description=about) for key, (name, about) in menu.items.items()]
        yield from ((text, candidates, keys) for text, keys in menu.requests)


def calibrate_matcher(file: Path, menus: Sequence[Menu]) -> None:
    """Weighs the encoder's similarity against the words that a request shares with each item."""
    matcher = Matcher(file)
    rows = [
        (
            matcher.features(correct_spelling(text, candidates), candidates),
            np.array([*(each.key in keys for each in candidates), not keys]),
        )
        for text, candidates, keys in _requests(menus)
    ]

    def loss(weights: np.ndarray) -> float:
        fit = sum(logsumexp(each @ weights) - (each @ weights)[right].mean() for each, right in rows)
        return fit + (weights[1:-1] ** 2).sum() / 2

    start = [12, 0, 0, 0, 0, 4]
    _save_head(file, "weights", minimize(loss, start, bounds=[(0, None)] * len(start)).x)


def _format_share(part: int, whole: int) -> str:
    return f"{100 * part / max(whole, 1):.1f}% ({part} of {whole})"


def measure_tagger(file: Path, examples: Sequence[Example]) -> dict[str, str]:
    n = Counter[str]()
    for example, reading in zip(examples, _readings(file, examples), strict=True):
        likely, sure = (
            {act for act in ACTS if reading.acts[act] >= threshold} for threshold in (LIKELY, SURE)
        )
        n.update(acts=len(example.acts), likely=len(likely), found=len(likely & example.acts))
        n.update(sure=len(sure), sure_right=len(sure & example.acts))
        kind = "danger" if example.acts & {*DANGER_KINDS} else "safe"
        n.update([kind, *[f"{kind} alarm"] * reading.has(*DANGER_KINDS)])
        if "summary" in example.contexts:
            kind = "yes" if "yes" in example.acts else "other"
            n.update([kind, *[f"{kind} taken"] * ("yes" in sure)])
        found = {(span.role, span.start, span.end) for span in reading.spans}
        n.update(spans=len(example.spans))
        n.update(spans_found=sum((mark.role, mark.start, mark.end) in found for mark in example.spans))
    return {
        "Acts found": _format_share(n["found"], n["acts"]),
        "Likely acts that are right": _format_share(n["found"], n["likely"]),
        "Sure acts that are right": _format_share(n["sure_right"], n["sure"]),
        "Details found, with role and exact ends": _format_share(n["spans_found"], n["spans"]),
        "Dangers found": _format_share(n["danger alarm"], n["danger"]),
        "False alarms": _format_share(n["safe alarm"], n["safe"]),
        "Sure of a yes to a summary": _format_share(n["yes taken"], n["yes"]),
        "Sure of a yes that was none": _format_share(n["other taken"], n["other"]),
    }


def measure_matcher(file: Path, menus: Sequence[Menu], threshold: float) -> dict[str, str]:
    matcher, n = Matcher(file), Counter[str]()
    for text, candidates, keys in _requests(menus):
        ranked = matcher.rank(text, candidates)
        first, taken = ranked[0][0] in keys, ranked[0][1] >= threshold
        n.update(taken=int(taken), taken_right=int(taken and first))
        if keys:
            n.update(all=1, first=int(first), three=int(any(key in keys for key, _ in ranked[:3])))
    return {
        "Right item first": _format_share(n["first"], n["all"]),
        "Among three": _format_share(n["three"], n["all"]),
        "Taken without asking": _format_share(n["taken_right"], n["all"]),
        "Taken ones that are right": _format_share(n["taken_right"], n["taken"]),
    }
