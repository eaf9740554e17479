"""Fits the network to sentences, and its probabilities to sentences that it has not seen."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from fusion_nodes.language.command import Act
from fusion_nodes.language.tags import ACTS, COLUMNS, FLAGS, HEADS, heads_of
from fusion_nodes.language.vocabulary import Vocabulary
from fusion_nodes.training.language.network import Tagging
from fusion_nodes.training.language.templates import Sentence, Tags

_UNKNOWN = -1
_BATCH_WORDS = 700
_MAX_TEXTS = 96
_GROUP = 3  # batches, of different lengths, to a step
_PEAK_RATE, _TEACHING_RATE = 5e-3, 1e-3
_SURE = 0.97  # of the right act
_HOLD = 2  # weight of the teacher's probabilities, against that of labels
_LEAN_TO_TALK = 0.1  # where several acts would do
_INDEX = {head: {value: at for at, value in enumerate(values)} for head, values in HEADS.items()}
_UNTAGGED = bytes([_UNKNOWN % 256] * len(HEADS))

type Logits = tuple[Tensor, Tensor, Tensor]  # of tags, acts and flags


class Batch(NamedTuple):
    """Texts of one length. The first axis is the text."""

    rows: Tensor
    tags: Tensor
    acts: Tensor
    flags: Tensor


def _labels(tags: Tags) -> bytes:
    labels = dict.fromkeys(HEADS, _UNKNOWN % 256)
    for head in ("part", *heads_of(tags["part"], "opens" in tags)):
        labels[head] = _INDEX[head][tags[head]] if head in tags else 0
    return bytes(labels.values())


def packed(sentences: Iterable[Sentence], vocabulary: Vocabulary) -> list[Batch]:
    """One batch for each length."""
    by_length = defaultdict(list)
    for each in sentences:
        labels = b"".join(map(_labels, each.tags)) or _UNTAGGED * len(each.words)
        flags = [_UNKNOWN if each.flags is None else flag in each.flags for flag in FLAGS]
        acts = [act in each.acts for act in ACTS]
        by_length[len(each.words)].append(([*map(vocabulary.row, each.words)], labels, acts, flags))
    batches = []
    for length in filter(None, by_length):
        rows, tags, allowed, flagged = zip(*by_length[length], strict=True)
        table = np.frombuffer(b"".join(tags), np.int8).reshape(len(rows), length, -1)
        parts = (rows, table, allowed, np.array(flagged, np.float32))
        batches.append(Batch._make(map(torch.tensor, parts)))
    return batches


def _tag_loss(logits: Tensor, batch: Batch) -> Tensor:
    logits, labels = logits.flatten(0, 1), batch.tags.transpose(0, 1).flatten(0, 1).long()
    losses = [
        cross_entropy(logits[:, columns], labels[:, at], ignore_index=_UNKNOWN, reduction="sum")
        for at, columns in enumerate(COLUMNS.values())
    ]
    return torch.stack(losses).sum()


def _act_loss(logits: Tensor, batch: Batch) -> Tensor:
    return -logits.log_softmax(1).masked_fill(~batch.acts, -1e4).logsumexp(1).sum()


def _loss(logits: Logits, batch: Batch) -> Tensor:
    tags, acts, flags = logits
    flag_loss = binary_cross_entropy_with_logits(
        flags, batch.flags, (batch.flags != _UNKNOWN).float(), reduction="sum"
    )
    talk = ACTS.index(Act.TALK)
    lean = -acts.log_softmax(1)[:, talk][batch.acts[:, talk]].sum() * _LEAN_TO_TALK
    return _tag_loss(tags, batch) + 2 * (_act_loss(acts, batch) + lean) + flag_loss


def _drift(logits: Logits, earlier: Logits, batch: Batch) -> Tensor:
    """How far the probabilities have moved, on the texts that were read surely and rightly."""

    def apart(now: Tensor, then: Tensor) -> Tensor:
        now, then = now.log_softmax(-1), then.log_softmax(-1)
        return (then.exp() * (then - now)).sum(-1)

    kept = _are_right(earlier, batch)[1] & ((earlier[1].softmax(1) * batch.acts).sum(1) > _SURE)
    kept &= (((earlier[2] > 0) == batch.flags) | (batch.flags == _UNKNOWN)).all(1)
    tags = sum(apart(logits[0][..., it], earlier[0][..., it]).sum(0) for it in COLUMNS.values())
    flags = binary_cross_entropy_with_logits(logits[2], earlier[2].sigmoid(), reduction="none")
    return (tags / len(COLUMNS) + apart(logits[1], earlier[1]) + flags.sum(1))[kept].sum()


def _are_right(logits: Logits, batch: Batch) -> tuple[Tensor, Tensor]:
    """For each text, whether its act is right, and whether every known tag is too."""
    tags, acts, _ = logits
    chosen = torch.stack([tags[..., columns].argmax(2).T for columns in COLUMNS.values()], 2)
    tagged = ((chosen == batch.tags) | (batch.tags == _UNKNOWN)).flatten(1).all(1)
    act = batch.acts.gather(1, acts.argmax(1, keepdim=True)).squeeze(1)
    return act, act & tagged


def fit(
    network: Tagging,
    draw: Callable[[int], Sequence[Batch]],
    rounds: int,
    report: Callable[[str], None],
    teacher: Tagging | None = None,
) -> None:
    """Each round is one pass over what `draw` gives for it.

    Training afresh shifts many readings by chance. A `teacher` holds the right ones in place.
    """
    peak = _TEACHING_RATE if teacher else _PEAK_RATE
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), fused=True)
    random = Random(0)
    for done in range(rounds):
        batches = []
        for whole in draw(done):
            size = min(max(_BATCH_WORDS // whole.rows.shape[1], 16), _MAX_TEXTS)
            for chosen in torch.split(torch.randperm(len(whole.rows)), size):
                batches.append(Batch(*(part[chosen] for part in whole)))
        random.shuffle(batches)
        network.train()
        total = 0.0
        for at, batch in enumerate(batches):
            logits = network(batch.rows.T)
            loss = _loss(logits, batch)
            if teacher:
                with torch.no_grad():
                    earlier = teacher(batch.rows.T)
                loss = loss + _HOLD * _drift(logits, earlier, batch)
            torch.autograd.backward(loss / _BATCH_WORDS)
            total += loss.item()
            if (at + 1) % _GROUP == 0:
                share = (done + at / len(batches)) / rounds
                optimiser.param_groups[0]["lr"] = peak * min(share * 40, 1.01 - share)
                torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                optimiser.step()
                optimiser.zero_grad()
        texts = sum(len(batch.rows) for batch in batches)
        report(f"round {done + 1} of {rounds}: loss {total / texts:.3f} on {texts} sentences")
    network.eval()


@torch.no_grad()
def accuracy(network: Tagging, batches: Sequence[Batch]) -> tuple[float, float]:
    """The shares of texts with a right act, and with that and every known tag right."""
    each = [_are_right(network(batch.rows.T), batch) for batch in batches]
    acts_right, all_right = zip(*each, strict=True)
    return float(torch.cat(acts_right).float().mean()), float(torch.cat(all_right).float().mean())


@torch.no_grad()
def temperatures(network: Tagging, held_out: Sequence[Batch]) -> tuple[float, float]:
    """Those, for tags and for acts, with the least log loss. Neither makes the network surer."""
    outputs = [(network(batch.rows.T), batch) for batch in held_out]

    def best(loss: Callable[[Tensor, Batch], Tensor], output: int) -> float:
        return min(
            (1 + step / 20 for step in range(31)),
            key=lambda heat: sum(float(loss(out[output] / heat, batch)) for out, batch in outputs),
        )

    return best(_tag_loss, 0), best(_act_loss, 1)
