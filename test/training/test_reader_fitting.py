"""The reader's training loop, on a few sentences."""

import pytest

from fusion_nodes.language.command import Act
from fusion_nodes.language.tags import Part
from fusion_nodes.language.vocabulary import STAND_INS, Vocabulary

torch = pytest.importorskip("torch", reason="torch is absent; use ./run test")


def test_it_learns_the_acts_and_tags_of_its_sentences():
    from fusion_nodes.training.language.fitting import accuracy, fit, packed
    from fusion_nodes.training.language.network import Tagging, TunedVectors
    from fusion_nodes.training.language.templates import Sentence

    torch.manual_seed(0)
    verb, name = {"part": Part.VERB, "action": "bring"}, {"part": Part.NAME}
    sentences = [
        Sentence(["fetch", "tea"], [verb, name], {Act.REQUEST}),
        Sentence(["nice", "tea"], [], {Act.TALK}),
        Sentence(["no", "tea"], [], {Act.OBJECTION}),
    ]
    vocabulary = Vocabulary(["fetch", "nice", "no", "tea", *STAND_INS], common=4)
    batches = packed(sentences * 4, vocabulary)
    network = Tagging(TunedVectors(torch.eye(len(vocabulary.words))))
    assert accuracy(network.eval(), batches)[1] < 0.5
    fit(network, lambda _: batches * 9, rounds=10, report=print)
    assert accuracy(network, batches) == (1, 1)
