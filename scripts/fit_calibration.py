"""Fits the ranking's calibration and prints its figures: python scripts/fit_calibration.py FOLDER.

FOLDER holds a folder for each business, with articles.jsonl (id, title, body, questions) and
questions.jsonl (text, answers). See docs/contributors/answers.md.
"""

import argparse
import asyncio
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec
from calibration.bases import Embed, public_bases, sample_bases
from calibration.figures import Result, calibrated, choose_thresholds, plain_search, print_table
from calibration.fitting import Case, cases_of, fit_weights

from deskbell.embeddings.local import get_knowledge_embedder
from deskbell.infra.settings import LOCAL_EMBEDDING_MODEL, load_settings
from deskbell.knowledge.ranking.calibration import CALIBRATION_FILE, Calibration

SOURCE = (
    "Fitted by scripts/fit_calibration.py on HINT3 (Haptik), Banking77 (PolyAI), Doc2Dial (Feng et al.), "
    "COVID-QA (deepset) and model-written samples. See docs/contributors/answers.md."
)


def leave_each_business_out(cases: Sequence[Case]) -> list[Result]:
    results = []
    for business in dict.fromkeys(case.base.business for case in cases):
        weights = fit_weights([case for case in cases if case.base.business != business])
        results += [calibrated(case, weights) for case in cases if case.base.business == business]
    return results


def fit_and_report(folder: Path, embed: Embed) -> Calibration:
    bases = [base for each in sorted(folder.iterdir()) for base in public_bases(each, embed)]
    bases += [*sample_bases("fitted", embed), *sample_bases("held_out", embed)]
    cases = [case for base in bases for case in cases_of(base, embed)]
    weights, unseen = fit_weights(cases), leave_each_business_out(cases)

    whole = [result for result in unseen if result.case.base.form == "whole"]
    thresholds = choose_thresholds(whole)
    plain = [plain_search(result.case, embed) for result in whole]
    methods = {
        "Plain vector search": (plain, choose_thresholds(plain)),
        "Deskbell, business left out": (whole, thresholds),
        "Deskbell, in sample": ([calibrated(result.case, weights) for result in whole], thresholds),
    }
    print_table("Method", methods)
    for title, results in (("business", whole), ("form", unseen)):
        groups: dict[str, list[Result]] = {}
        for result in results:
            groups.setdefault(getattr(result.case.base, title), []).append(result)
        print_table(title.capitalize(), {name: (group, thresholds) for name, group in groups.items()})
    return Calibration(SOURCE, weights, *thresholds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder, settings = parser.parse_args().folder, load_settings()
    if settings.embedding_model != LOCAL_EMBEDDING_MODEL and not settings.embedding_calibration:
        parser.error("Set DESKBELL_EMBEDDING_CALIBRATION to the file that this model's numbers should go in.")
    embedder = get_knowledge_embedder(settings)
    with asyncio.Runner() as runner:
        fitted = fit_and_report(folder, cache(lambda text: runner.run(embedder.embed([text]))[0]))
    written = msgspec.json.encode(msgspec.structs.replace(fitted, model=embedder.model))
    Path(settings.embedding_calibration or CALIBRATION_FILE).write_bytes(msgspec.json.format(written) + b"\n")
