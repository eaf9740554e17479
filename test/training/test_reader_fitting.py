"""The reader's training loop, on a few sentences."""

import pytest

from fusion_nodes.language.command import Act
from fusion_nodes.language.tagger import MODEL, shipped_tagger
from fusion_nodes.language.tags import ACTS, Part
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


def test_teaching_the_shipped_reader_mends_one_reading_and_keeps_the_others():
    from fusion_nodes.training.language.fitting import accuracy, fit, packed
    from fusion_nodes.training.language.network import loaded
    from fusion_nodes.training.language.templates import Sentence

    torch.manual_seed(0)
    vocabulary, network = loaded(MODEL)
    old = packed([Sentence(["it", "is", "raining"], [], {Act.TALK}, None)], vocabulary)
    new = packed([Sentence(["it", "is", "snowing"], [], {Act.OBJECTION}, None)], vocabulary)
    rows = old[0].rows.T
    shipped = shipped_tagger().tag(["it", "is", "raining"]).acts
    before = network(rows)[1].softmax(1)
    assert ACTS[before.argmax()] is max(shipped, key=shipped.get) is Act.TALK
    assert accuracy(network, new)[0] == 0
    fit(network, lambda _: (old + new) * 30, 5, print, teacher=loaded(MODEL)[1])
    assert accuracy(network, new)[0] == 1
    assert torch.allclose(network(rows)[1].softmax(1), before, atol=0.05)
