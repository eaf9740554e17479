"""Trains the reader: first on generated sentences, then also on real ones that it has tagged."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from random import Random

import torch
from num2words import num2words

from fusion_nodes.language.command import Act
from fusion_nodes.language.tagger import KIND, MAX_TOKENS, VERSION
from fusion_nodes.language.text import FULL_STOP, MARKS, PAUSE, QUESTION_MARK, tokens_of, words_of
from fusion_nodes.language.vocabulary import STAND_INS, UNHEARD, Vocabulary
from fusion_nodes.training.export import exported
from fusion_nodes.training.language import corpora
from fusion_nodes.training.language.english import English
from fusion_nodes.training.language.fitting import Batch, accuracy, fit, packed, temperatures
from fusion_nodes.training.language.lexicon_wordnet import WordNet
from fusion_nodes.training.language.network import Shipped, Tagging, TunedVectors, loaded
from fusion_nodes.training.language.noise import roughened
from fusion_nodes.training.language.self_tagging import self_tagged
from fusion_nodes.training.language.templates import GRAMMAR, Grammar, Sentence
from fusion_nodes.training.language.vectors import ENCODER, encoder_words, word_vectors

_WORDS, _COMMON_WORDS = 38_000, 1500
_GENERATED, _REQUESTS, _TURNS, _STATEMENTS = 80_000, 6000, 9000, 2500  # sentences in a round
_RARE_REPEATS = 3
_FIRST_TAGGING = 0.4  # the share of the rounds after which real requests get tags
_TALK = "turns of talk"
_HELD_OUT = 1000  # of real requests, of turns, and of generated sentences


def train_reader(
    data: Path, wordnet: Path, rounds: int, report: Callable[[str], None], base: Path | None = None
) -> bytes:
    """The content of reader.onnx. A `base` keeps its words, and what it reads rightly."""
    start = loaded(base) if base else None
    torch.manual_seed(0)
    torch.set_num_threads(1)
    random = Random(0)
    requests, turns = corpora.requests(data), corpora.talk(data)
    turns, held_turns = turns[:-_HELD_OUT], turns[-_HELD_OUT:]
    held_requests, requests = requests[:_HELD_OUT], requests[_HELD_OUT:]
    english = English(WordNet(wordnet))
    grammar = _grammar(english)
    statements = [Sentence(tokens_of(text), [], {Act.TALK}, None) for text in english.statements()]

    def generated(count: int) -> Iterator[Sentence]:
        return (grammar.draw(grammar.rules["sentence"], random) for _ in range(count))

    if start:
        vocabulary, network = start
    else:
        said = [each.words for group in (requests, generated(_GENERATED)) for each in group]
        vocabulary = _vocabulary(said, [turn.words for turn in turns], grammar, english)
        report(f"distilling {len(vocabulary.words)} word vectors from {ENCODER}")
        network = Tagging(TunedVectors(word_vectors(vocabulary.words, english)))
    common: list[Sentence] = []
    rare: list[Sentence] = []

    def draw(done: int) -> list[Batch]:
        nonlocal common, rare
        if done == (0 if base else max(round(rounds * _FIRST_TAGGING), 1)):
            common, rare = (
                self_tagged([each for each in requests if each.rare is kind], network, vocabulary)
                for kind in (False, True)
            )
            kept = sum(bool(each.tags) for each in common + rare)
            report(f"kept the tags of {kept} of {len(requests)} real requests")
        sentences = [
            *generated(_GENERATED),
            *random.sample(common, min(_REQUESTS, len(common))),
            *rare * _RARE_REPEATS,
            *random.sample(statements, _STATEMENTS),
            *(_punctuated(turn, random) for turn in random.choices(turns, k=_TURNS)),
        ]
        rough = (roughened(each, random) for each in sentences)
        return packed((each for each in rough if len(each.words) <= MAX_TOKENS), vocabulary)

    fit(network, draw, rounds, report, teacher=deepcopy(network) if base else None)
    if isinstance(network.vectors, TunedVectors):
        network.vectors = network.vectors.packed()
    lines = (GRAMMAR / "held_out.txt").read_text(encoding="utf-8").splitlines()
    written = [grammar.draw(grammar.parsed(line), random) for line in lines if line[:1] == "#"]
    unseen = {
        "written sentences": written,
        "generated sentences": list(generated(_HELD_OUT)),
        "real requests": [each.untagged() for each in held_requests],
        _TALK: [_punctuated(turn, random) for turn in held_turns],
    }
    held_out = []
    for kind, sentences in unseen.items():
        batches = packed((roughened(each, random) for each in sentences), vocabulary)
        acts, whole = accuracy(network, batches)
        report(f"{len(sentences)} held-out {kind}: act {acts:.1%}, with known tags {whole:.1%}")
        if kind != _TALK:  # people do ask each other for things, so its labels are not all true
            held_out += batches
    heats = temperatures(network, held_out)
    report(f"temperatures: {heats[0]:.2f} for tags, {heats[1]:.2f} for acts")
    card = {
        "kind": KIND,
        "version": VERSION,
        "encoder": ENCODER,
        "words": " ".join(vocabulary.words),
        "common": vocabulary.common,
        "numbers": {" ".join(words_of(num2words(number))): number for number in range(200)},
        "verbs": _usual_verbs(grammar),
    }
    rows = {"rows": torch.zeros(3, dtype=torch.int64)}
    outputs = ("tags", "acts", "flags")
    return exported(Shipped(network, *heats), rows, outputs, card, growing=("rows", "tags"))


def _grammar(english: English) -> Grammar:
    lists: dict[str, list[str]] = {}
    grammar = Grammar(sorted(GRAMMAR.glob("*.rules")), lists, english.inflect)
    known = encoder_words()
    # A word that the rules spell out has its own place, and is not drawn for another.
    free = [word for word in known if word not in grammar.words]
    lists |= english.kinds(free)
    lists["any_deed"] = [word for word in english.deeds() if word not in grammar.words]
    lists["any_thing"] = english.things()
    lists["any_name"] = [word for word in free if len(word) > 3 and not english.knows(word)]
    lists["any_word"] = free
    clauses = map(words_of, english.statements())
    lists["any_statement"] = [" ".join(words) for words in clauses if len(words) < 8]
    lists["any_number"] = [" ".join(words_of(num2words(number))) for number in range(120)]
    lists["any_digits"] = [str(number) for number in range(120)]
    return grammar


def _vocabulary(
    requests: Sequence[list[str]], talk: Sequence[list[str]], grammar: Grammar, english: English
) -> Vocabulary:
    asked = Counter(word for words in requests for word in words)
    counts = asked + Counter(word for words in talk for word in words)
    counts.update(dict.fromkeys(grammar.words, 20))
    known = encoder_words()
    things = [word for word in grammar.lists["any_thing"] if " " not in word]
    # Writers' slips stay out, so that they are read as the words that were meant.
    spelt = {*known, *grammar.words}
    used = [
        word for word, n in counts.most_common() if word in spelt or english.knows(word) or n > 30
    ]
    # A "shouldnt" that was taken for a slip of "should" would lose its negation.
    joined = sorted(
        {one + "t" for words in talk for one, next_ in pairwise(words) if next_ == "'t"}
    )
    ordered = [
        *(*STAND_INS, *MARKS, UNHEARD, *joined, *used, *known, *things, *grammar.lists["any_deed"]),
        *(english.inflect(word, "plural") for word in things),
    ]
    return Vocabulary(list(dict.fromkeys(ordered))[:_WORDS], _COMMON_WORDS)


def _punctuated(turn: Sentence, random: Random) -> Sentence:
    """The turn with marks as a recogniser might guess them, and no longer than is read."""
    words = [
        random.choice((FULL_STOP, PAUSE, PAUSE, QUESTION_MARK)) if word == FULL_STOP else word
        for word in [*turn.words[: random.choice((24, MAX_TOKENS - 8))], FULL_STOP]
    ]
    return replace(turn, words=words)


def _usual_verbs(grammar: Grammar) -> dict[str, str]:
    """For each action, the English that stands in for a user's own verb."""
    drawn = (grammar.draw(grammar.rules["usual_verb"], Random(seed)) for seed in range(500))
    return {each.tags[0]["action"]: " ".join(each.words) for each in drawn}
