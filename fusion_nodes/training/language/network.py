"""The reader's network: word vectors, a two-way LSTM, and heads for each word and the whole."""

from pathlib import Path

import torch
from torch import Tensor, nn

from fusion_nodes.language.tagger import Tagger
from fusion_nodes.language.tags import ACTS, COLUMNS, FLAGS
from fusion_nodes.language.vocabulary import Vocabulary
from fusion_nodes.training.export import weights_in

WIDTH, HIDDEN = 96, 128
_TUNED_WORDS = 2500  # the commonest, whose vectors may move from the encoder's


class TunedVectors(nn.Module):
    """A learned map of fixed vectors, so that words outside training keep their neighbours."""

    fixed: Tensor

    def __init__(self, fixed: Tensor) -> None:
        super().__init__()
        self.register_buffer("fixed", fixed)
        self.map = nn.Linear(fixed.shape[1], WIDTH)
        self.shifts = nn.Embedding(_TUNED_WORDS + 1, WIDTH, padding_idx=_TUNED_WORDS)
        nn.init.zeros_(self.shifts.weight)

    def forward(self, rows: Tensor) -> Tensor:
        tuned = rows.clamp(max=_TUNED_WORDS)
        if self.training:
            tuned = tuned.masked_fill(torch.rand(rows.shape) < 0.1, _TUNED_WORDS)
        vectors = self.map(self.fixed[rows]) + self.shifts(tuned)
        return nn.functional.dropout(vectors, 0.1, self.training)

    def packed(self) -> "PackedVectors":
        vectors = self.eval()(torch.arange(len(self.fixed))).detach()
        scales = vectors.abs().amax(1, keepdim=True) / 127
        return PackedVectors((vectors / scales).round().to(torch.int8), scales)


class PackedVectors(nn.Module):
    """The same vectors in a byte a number, as they ship."""

    table: Tensor
    scales: Tensor

    def __init__(self, table: Tensor, scales: Tensor) -> None:
        super().__init__()
        self.register_buffer("table", table)
        self.register_buffer("scales", scales)

    def forward(self, rows: Tensor) -> Tensor:
        return self.table[rows].float() * self.scales[rows]


class Tagging(nn.Module):
    """Logits for a batch of texts of one length: of words' tags, of acts, and of flags."""

    def __init__(self, vectors: nn.Module) -> None:
        super().__init__()
        self.vectors = vectors
        self.context = nn.LSTM(WIDTH, HIDDEN, num_layers=2, bidirectional=True)
        self.gist = nn.Sequential(nn.Linear(4 * HIDDEN, HIDDEN), nn.ReLU())
        self.whole = nn.Linear(HIDDEN, len(ACTS) + len(FLAGS))
        self.word = nn.Linear(2 * HIDDEN, 2 * HIDDEN)
        self.tags = nn.Linear(2 * HIDDEN, max(columns.stop for columns in COLUMNS.values()))

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """`rows` is words by texts."""
        states = self.context(self.vectors(rows))[0]
        ends = [states[-1, :, :HIDDEN], states[0, :, HIDDEN:]]
        whole = self.whole(self.gist(torch.cat([states.amax(0), *ends], dim=1)))
        tags = self.tags(self.word(states).relu())
        return tags, whole[:, : len(ACTS)], whole[:, len(ACTS) :]


class Shipped(nn.Module):
    """Calibrated probabilities for one text."""

    def __init__(self, tagging: Tagging, tag_heat: float, act_heat: float) -> None:
        super().__init__()
        self.tagging, self.tag_heat, self.act_heat = tagging, tag_heat, act_heat

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        tags, acts, flags = (logits.squeeze(-2) for logits in self.tagging(rows.unsqueeze(1)))
        heads = [(tags[:, columns] / self.tag_heat).softmax(1) for columns in COLUMNS.values()]
        return torch.cat(heads, dim=1), (acts / self.act_heat).softmax(0), flags.sigmoid()


def loaded(path: Path) -> tuple[Vocabulary, Tagging]:
    """From a file that `Shipped` was exported to."""
    vocabulary = Tagger(path).vocabulary
    weights = {name.removeprefix("tagging."): each for name, each in weights_in(path).items()}
    network = Tagging(PackedVectors(weights["vectors.table"], weights["vectors.scales"]))
    network.load_state_dict(weights)
    return vocabulary, network.eval()
