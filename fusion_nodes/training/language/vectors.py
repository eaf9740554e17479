"""A fixed vector for each word, distilled from a public sentence encoder and from WordNet."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from fusion_nodes.training.language.english import English

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_COMPONENTS = 192
_BATCH = 512


def encoder_words() -> list[str]:
    """The words that the encoder knows whole, commonest first."""
    rows = AutoTokenizer.from_pretrained(ENCODER).get_vocab()
    return sorted(
        (word for word in rows if word.isascii() and word.isalpha()), key=rows.__getitem__
    )


@torch.no_grad()
def word_vectors(words: Sequence[str], english: English) -> torch.Tensor:
    encoder = AutoModel.from_pretrained(ENCODER).eval()
    pieces = AutoTokenizer.from_pretrained(ENCODER)(list(words))["input_ids"]
    by_length = defaultdict(list)
    for row, each in enumerate(pieces):
        by_length[len(each)].append(row)
    encoded = torch.empty(len(words), encoder.config.hidden_size)
    for rows in by_length.values():
        for batch in torch.split(torch.tensor(rows), _BATCH):
            states = encoder(torch.tensor([pieces[row] for row in batch])).last_hidden_state
            encoded[batch] = torch.nn.functional.normalize(states.mean(1))
    encoded -= encoded.mean(0)
    axes = torch.linalg.eigh(encoded.T @ encoded).eigenvectors[:, -_COMPONENTS:]
    reduced = encoded @ axes
    features = torch.from_numpy(np.stack([english.features(word) for word in words]))
    return torch.cat([reduced / reduced.std() * 0.5, 3 * features], dim=1)
