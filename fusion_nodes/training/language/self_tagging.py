"""Tags real requests with the network itself, keeping tags that are sure and fit the labels."""

from collections import defaultdict
from collections.abc import Sequence

import torch

from fusion_nodes.language.command import Act
from fusion_nodes.language.tags import COLUMNS, HEADS, Opens, Part, heads_of
from fusion_nodes.language.vocabulary import Vocabulary
from fusion_nodes.training.language.corpora import Asked
from fusion_nodes.training.language.network import Tagging
from fusion_nodes.training.language.templates import Sentence, Tags

_SURE = 0.75  # of every word's every tag
_BATCH = 256


@torch.no_grad()
def self_tagged(
    requests: Sequence[Asked], network: Tagging, vocabulary: Vocabulary
) -> list[Sentence]:
    network.eval()
    by_length = defaultdict(list)
    for request in requests:
        by_length[len(request.words)].append(request)
    kept = []
    for group in by_length.values():
        for start in range(0, len(group), _BATCH):
            batch = group[start : start + _BATCH]
            rows = torch.tensor([[*map(vocabulary.row, each.words)] for each in batch])
            logits = network(rows.T)[0].transpose(0, 1)
            best = [logits[..., columns].softmax(-1).max(-1) for columns in COLUMNS.values()]
            chances = torch.stack([each.values for each in best], -1).tolist()
            choices = torch.stack([each.indices for each in best], -1).tolist()
            for request, chosen, sure in zip(batch, choices, chances, strict=True):
                tags = list(map(_sure_tags, chosen, sure))
                if all(tags) and any(each.get("action") in request.actions for each in tags):
                    kept.append(Sentence(request.words, tags, {Act.REQUEST}, None))
                else:
                    kept.append(request.untagged())
    return kept


def _sure_tags(choices: list[int], chances: list[float]) -> Tags:
    """Empty if any that counts is in doubt."""
    values = {head: HEADS[head][choice] for head, choice in zip(HEADS, choices, strict=True)}
    chance_of = dict(zip(HEADS, chances, strict=True))
    heads = ("part", *heads_of(values["part"], values["opens"] is not Opens.NOTHING))
    if values["part"] is Part.UNREAD or min(chance_of[head] for head in heads) < _SURE:
        return {}
    return {head: values[head] for head in heads if values[head] is not Opens.NOTHING}
