"""Trains, calibrates and measures the reader's two models, and writes their weights into the package."""

import argparse
from pathlib import Path

from deskbell.understanding.encoder import WEIGHTS_DIR
from deskbell.understanding.matcher import MATCH_THRESHOLD
from training import evaluation
from training.examples import DATA, Examples, read_examples

EPOCHS = {"tagger": 4, "matcher": 2}


def _load_examples(files: list[Path]) -> Examples:
    if (examples := read_examples(files)).problems:
        raise SystemExit("\n".join(examples.problems))
    return examples


def _train(model: str, file: Path, epochs: int, new: list[Path]) -> None:
    import torch

    from training.matcher import train_matcher
    from training.tagger import train_tagger

    torch.manual_seed(0)
    examples = _load_examples(sorted((DATA / "train").glob("*.txt")))
    if model == "tagger":
        train_tagger(examples.messages, file, epochs, _load_examples(new).messages)
    else:
        train_matcher(examples.menus, file, epochs, _load_examples(new).menus)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--only", choices=list(EPOCHS))
    parser.add_argument("--epochs", type=int)
    parser.add_argument(
        "--touch-up",
        type=Path,
        nargs="+",
        default=[],
        metavar="FILE",
        help="teach these to the present tagger, or with --only to the matcher",
    )
    parser.add_argument("--measure", action="store_true", help="only measure the present weights")
    parser.add_argument("--folder", type=Path, default=WEIGHTS_DIR, help="where the weights are kept")
    options = parser.parse_args()
    held_out = sorted((DATA / "held_out").glob("*.txt"))
    calibration, test = _load_examples(held_out[0::2]), _load_examples(held_out[1::2])
    only = options.only or ("tagger" if options.touch_up else None)
    for model in [only] if only else EPOCHS:
        file = options.folder / f"{model}.safetensors"
        if not options.measure:
            _train(model, file, options.epochs or EPOCHS[model], options.touch_up)
            if model == "tagger":
                evaluation.calibrate_tagger(file, calibration.messages)
            else:
                evaluation.calibrate_matcher(file, calibration.menus)
        if model == "tagger":
            figures = evaluation.measure_tagger(file, test.messages)
        else:
            figures = evaluation.measure_matcher(file, test.menus, MATCH_THRESHOLD)
        print(*(f"{name}: {figure}" for name, figure in figures.items()), sep="\n")


main()
