"""fusion rps: generate, train and run."""

import csv
import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from fusion_nodes.cli.common import (
    assignments,
    declared,
    output_file,
    print_table,
    progress,
    spreadsheet_text,
    stage,
)
from fusion_nodes.errors import BadInput
from fusion_nodes.rps.model import RpsModel
from fusion_nodes.rps.sampler import Recording, Streams, steps
from fusion_nodes.rps.settings import PRESETS, RpsTraining
from fusion_nodes.rps.stream_table import read_streams

_OF_THE_BASE = (
    "alpha",
    "fixed_point",
    "latent",
    "hidden",
    "gru",
    "layers",
    "ema_time",
    "sigma_max",
)


def run(options: Namespace) -> None:
    {"generate": _generate, "train": _train, "run": _run}[options.action](options)


def _generate(options: Namespace) -> None:
    from fusion_nodes.sim import recordings

    if not (options.sequences > 0 and 1 <= options.duration <= 86_400 and options.seed >= 0):
        raise BadInput(
            "--sequences must be above 0, --duration from 1 s to a day, and --seed at least 0."
        )
    make = recordings.head_rows if options.scene == "head" else recordings.performance_rows
    rows = progress(make(options.sequences, options.duration, options.seed), 0, "rows")
    with output_file(options.output, ".csv") as draft, draft.open("w", newline="") as file:
        first, writer = next(rows), csv.writer(file)
        writer.writerow(first)
        writer.writerows(
            [round(cell, 6) if isinstance(cell, float) else cell for cell in row.values()]
            for row in chain([first], rows)
        )


def _train(options: Namespace) -> None:
    settings = declared(options, RpsTraining, PRESETS[options.preset])
    if options.base and (fixed := [name for name in assignments(options) if name in _OF_THE_BASE]):
        raise BadInput(f"--from keeps that model's {fixed[0]}. Leave it out of --set.")
    with output_file(options.output, ".onnx") as draft:
        streams = _merged(list(_read_all(options)), options.data)
        from fusion_nodes.training.rps import RpsTrainer
        from fusion_nodes.training.rps_report import assess

        trainer = RpsTrainer(streams, settings, options.seed, options.base)
        checkpoint = Path(f"{options.output}.checkpoint")
        draft.write_bytes(trainer.fit(stage, checkpoint).onnx())
    checkpoint.unlink(missing_ok=True)

    card, found = trainer.network.card, assess(trainer)
    print(
        f"Wrote {options.output}, which steps every {card.period:g} s. "
        f"On {'simulated ' * card.simulated}validation data:\n"
    )
    rows = (
        [name, f"{value:.3f}", f"{found['shuffled'][name]:.3f}"]
        for name, value in found["coherence"].items()
    )
    print_table(["modality", "coherence", "shuffled"], rows)
    for name in (name for name, value in found["coherence"].items() if value < 0):
        print(
            f"The others predict {name} worse than its own mean does, so they cannot stand in "
            "for it. Record more, or leave it out."
        )
    print(
        "\nContraction factor: {:.3f} with all present, and at most {:.3f}.\n".format(
            *found["contraction"]
        )
    )
    rows = (
        [name, *(f"{each:.4f}" for each in errors.values())]
        for name, errors in found["errors"].items()
    )
    print_table(["mean absolute error", *card.controls], rows)


def _read_all(options: Namespace) -> Iterator[Streams]:
    for path in options.data:
        if path.lower().removesuffix(".gz").endswith((".csv", ".tsv")):
            yield read_streams(path)[0]
            continue
        from fusion_nodes.bags.streams import bag_streams

        inputs = dict(each.partition("=")[::2] for each in options.input)
        if not all(
            name.isidentifier() and name != "control" and topic for name, topic in inputs.items()
        ):
            raise BadInput("Write --input as NAME=TOPIC, with a name of letters, digits and _.")
        streams, notes = bag_streams(path, inputs, options.target)
        for note in notes:
            print(note, file=sys.stderr)
        yield streams


def _merged(parts: list[Streams], paths: list[str]) -> Streams:
    columns = [
        ([(name, each.features) for name, each in part.modalities.items()], part.controls)
        for part in parts
    ]
    for own, path in zip(columns, paths, strict=True):
        if own != columns[0]:
            raise BadInput(f"{path}: its inputs or controls differ from those of {paths[0]}.")
    return replace(parts[0], recordings=[each for part in parts for each in part.recordings])


def _run(options: Namespace) -> None:
    model = RpsModel(options.model)
    streams, order = read_streams(options.table)
    card, picks = model.card, {}
    for name in set(options.without) - card.modalities.keys():
        raise BadInput(f"--without {name}: the model's inputs are {', '.join(card.modalities)}.")
    for name in card.modalities.keys() - set(options.without):
        has = streams.modalities[name].features if name in streams.modalities else []
        for feature in card.modalities[name].features:
            if feature.casefold() not in has:
                raise BadInput(
                    f"{options.table}: the model needs a column {name}.{feature}. Add it, "
                    f"or pass --without {name}."
                )
        picks[name] = [has.index(feature.casefold()) for feature in card.modalities[name].features]

    outputs = [
        controls_for(
            model,
            replace(each, inputs={name: each.inputs[name][:, own] for name, own in picks.items()}),
        )
        for each in progress(streams.recordings, len(streams.recordings), "sequences")
    ]
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["sequence", "time", *(f"control.{name}" for name in card.controls)])
    for at, row in order:
        recording = streams.recordings[at]
        writer.writerow(
            [
                spreadsheet_text(recording.name),
                f"{recording.times[row]:.15g}",
                *(f"{each:.7g}" for each in outputs[at][row]),
            ]
        )
    shared = [name for name in card.controls if name in streams.controls]
    sys.stdout.flush()
    for name in shared:
        targets = np.concatenate(
            [each.targets[:, streams.controls.index(name)] for each in streams.recordings]
        )
        errors = np.abs(np.concatenate(outputs)[:, list(card.controls).index(name)] - targets)
        if np.isfinite(errors).any():
            print(f"Mean absolute error of {name}: {np.nanmean(errors):.4f}", file=sys.stderr)


def controls_for(model: RpsModel, recording: Recording) -> list[list[float]]:
    """For each row, from that row and earlier ones alone, within the trained range."""
    card, rows = model.card, []
    low, high, held = (
        np.array([getattr(each, name) for each in card.controls.values()])
        for name in ("low", "high", "rest")
    )
    model.reset()
    for step in steps(recording, card.modalities, card.period):
        if isinstance(step, int):
            rows.append(held)
        elif any(step[1]):
            held = model.step(*step)[0]
        else:  # as the node does
            model.reset()
    return np.clip(rows, low, high).tolist()
