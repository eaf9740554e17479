"""Which unknown words name a label, and which are harmless, so that requests can be read."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from fusion_nodes.cues.lexicon import lexicon_of
from fusion_nodes.cues.vocabulary import FIRM_SHARE, vocabulary_of
from fusion_nodes.events import Speech
from fusion_nodes.intent.trial import Trial
from fusion_nodes.settings.declare import named_values
from fusion_nodes.settings.intent import Settings

_MIN_COUNT = 5
_PRECISION = 0.85
_LIFT = 0.25  # by which a word must raise a label's share of the targets to be about it


def learn_meanings(trials: Sequence[Trial], settings: Settings) -> dict[str, Any]:
    """New values for `synonyms` and `words.filler`, where there is anything to add."""
    said = [
        (
            trial,
            [
                cue.transcripts[0]
                for cue in trial.cues
                if isinstance(cue, Speech) and cue.transcripts
            ],
        )
        for trial in trials
    ]
    said = [(trial, texts) for trial, texts in said if texts]
    labels = sorted(
        {label for trial, _ in said for each in trial.objects for label in each.labels or [each.id]}
    )
    vocabulary = vocabulary_of([dict.fromkeys(labels, 1.0)], settings.synonyms)
    lexicon = lexicon_of(settings.words, settings.verbs)
    examples = [
        (
            {
                token.values[0]
                for token in lexicon.tag(" ".join(texts), vocabulary)
                if token.role == "unknown"
            },
            _labels(trial),
        )
        for trial, texts in said
    ]
    overall = Counter(label for _, own in examples for label in own)
    with_word: dict[str, list[tuple[set[str], set[str]]]] = defaultdict(list)
    for example in examples:
        for word in example[0]:
            with_word[word].append(example)

    meanings, neutral = {}, []
    for word, found in sorted(with_word.items()):
        if len(found) >= _MIN_COUNT:
            counts = Counter(label for _, own in found for label in own)
            lift, label = max(
                (count / len(found) - overall[label] / len(examples), label)
                for label, count in counts.items()
            )
            if lift < _LIFT:
                neutral.append(word)
            elif counts[label] >= _PRECISION * len(found) and ":" not in label:
                meanings[word] = label

    def agrees(words: set[str], own: set[str]) -> bool:
        return all(meanings[word] in own for word in words & meanings.keys())

    # A word such as "nicht" is not harmless: with it, the labels named are not the target's.
    filler = [
        word
        for word in neutral
        if sum(agrees(*each) for each in with_word[word]) >= _PRECISION * len(with_word[word])
    ]
    synonyms = named_values(settings.synonyms)
    for word, label in meanings.items():
        synonyms[label] = f"{synonyms[label]}, {word}" if label in synonyms else word
    values = (
        {"synonyms": [f"{label}: {words}" for label, words in sorted(synonyms.items())]}
        if meanings
        else {}
    )
    return values | ({"words.filler": [*settings.words.filler, *filler]} if filler else {})


def _labels(trial: Trial) -> set[str]:
    labels = next((each.labels for each in trial.objects if each.id == trial.target), {}) or {
        trial.target: 1.0
    }
    return {label for label, score in labels.items() if score >= FIRM_SHARE * max(labels.values())}
