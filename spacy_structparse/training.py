"""spaCy's training loop, with checkpoints that a killed run resumes from."""

import sys
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import loop
from spacy.training.initialize import init_nlp
from spacy.util import registry, resolve_dot_names
from thinc.api import Config

from .errors import InputError
from .files import replacing

PROGRESS_FILE = "progress.json"
PROGRESS_FORMAT = 1


def train(config: Config, output: Path, *, gpu_id: int = -1) -> None:
    """Train as `spacy train` does, but carry on from `output` if a run there was cut short.

    The weights, the learning rate and the order of batches resume. Adam's moments start again.
    """
    last, best = output / loop.DIR_MODEL_LAST, output / loop.DIR_MODEL_BEST
    progress = _read_progress(last / PROGRESS_FILE, config)
    done = progress["step"]
    nlp = init_nlp(config, use_gpu=gpu_id)
    filled = nlp.config.interpolate()
    settings = registry.resolve(filled["training"], schema=ConfigSchemaTraining)
    optimizer = settings["optimizer"]
    if done:
        print(f"Resuming from step {done}", flush=True)
        nlp.from_disk(last)
        for _ in range(done):
            optimizer.step_schedules()
    before_to_disk = loop.create_before_to_disk_callback(settings["before_to_disk"])
    with nlp.select_pipes(disable=settings["frozen_components"]):
        log, finish_log = settings["logger"](nlp, sys.stdout, sys.stderr)

    def save(folder: Path, with_progress: bool) -> None:
        with replacing(folder) as draft, nlp.use_params(optimizer.averages):
            before_to_disk(nlp).to_disk(draft)
            if with_progress:
                srsly.write_json(draft / PROGRESS_FILE, progress)

    try:
        for info in _steps(nlp, settings, done):
            if info["score"] is not None:
                with nlp.select_pipes(disable=settings["frozen_components"]):
                    loop.update_meta(settings, nlp, info)
                if progress["best_score"] is None or info["score"] > progress["best_score"]:
                    progress["best_score"] = info["score"]
                    save(best, with_progress=False)
                progress["step"] = info["step"]
                save(last, with_progress=True)
            log(None if info["score"] is None else info)
    finally:
        finish_log()
    (last / PROGRESS_FILE).unlink()
    print(f"Saved the best pipeline to {best}")


def _read_progress(file: Path, config: Config) -> dict[str, Any]:
    fresh = {"format": PROGRESS_FORMAT, "config": config.to_str(), "step": 0, "best_score": None}
    saved = srsly.read_json(file) if file.exists() else fresh
    if saved["step"] and saved["config"] != fresh["config"]:
        raise InputError(
            f"{file.parent} is an unfinished run with other settings. Repeat those to resume it,"
            " or delete it, or choose another output folder."
        )
    return saved if saved["step"] else fresh


def _steps(nlp: Language, settings: dict[str, Any], done: int) -> Iterator[dict[str, Any]]:
    """spaCy's report on each step from `done` on. The last one always has a score."""
    corpora = [settings["train_corpus"], settings["dev_corpus"]]
    train_corpus, dev_corpus = resolve_dot_names(nlp.config.interpolate(), corpora)
    evaluate: Callable = loop.create_evaluation_callback(nlp, dev_corpus, settings["score_weights"])
    batches = loop.create_train_batches(
        nlp, train_corpus, settings["batcher"], settings["max_epochs"]
    )
    end = settings["max_steps"] + 1 if settings["max_steps"] else None
    for _, info, _ in loop.train_while_improving(
        nlp,
        settings["optimizer"],
        islice(batches, done, end),
        evaluate,
        dropout=settings["dropout"],
        eval_frequency=settings["eval_frequency"],
        accumulate_gradient=settings["accumulate_gradient"],
        patience=settings["patience"],
        max_steps=0,
        exclude=settings["frozen_components"],
        annotating_components=settings["annotating_components"],
        before_update=settings["before_update"],
    ):
        info["step"] += done
        yield info
    if info["score"] is None:
        with nlp.use_params(settings["optimizer"].averages):
            score, scores = evaluate()
        yield info | {"score": score, "other_scores": scores}
