"""Which unknown words name a label, and which are harmless, so that requests can be read."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Any

from fusion_nodes.events import Speech
from fusion_nodes.files.trial import Trial
from fusion_nodes.intent.settings import Settings
from fusion_nodes.language.appearance import FIRM_SHARE
from fusion_nodes.language.command import Act
from fusion_nodes.language.text import words_of
from fusion_nodes.settings.declare import named_values

_WANTING = "give me"
_MIN_COUNT = 5
_PRECISION = 0.85
_LIFT = 0.25  # by which a word must raise a label's share of the targets to be about it


def learn_meanings(trials: Sequence[Trial], settings: Settings) -> dict[str, Any]:
    """New values for `synonyms` and `words`, where there is anything to add."""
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
    said = [(trial, texts) for trial, texts in said if texts and not trial.destination]
    labels = {
        label for trial, _ in said for each in trial.objects for label in each.labels or [each.id]
    }
    phrases = settings.words.phrases(settings.verbs)
    own = [*phrases.address, *settings.synonyms]
    own += [each for _, listed in phrases.actions + phrases.meanings for each in listed]
    known = set(words_of(" ".join([*labels, *own])))
    grammar = _read_as_english([texts[0] for _, texts in said], settings)
    known |= grammar
    examples = [(set(words_of(" ".join(texts))) - known, _labels(trial)) for trial, texts in said]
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
        if not grammar
        and sum(agrees(*each) for each in with_word[word]) >= _PRECISION * len(with_word[word])
    ]
    openers = _openers([" ".join(texts) for _, texts in said], filler)
    filler = [word for word in filler if word not in openers]
    synonyms = named_values(settings.synonyms)
    for word, label in meanings.items():
        synonyms[label] = f"{synonyms[label]}, {word}" if label in synonyms else word
    values = (
        {"synonyms": [f"{label}: {words}" for label, words in sorted(synonyms.items())]}
        if meanings
        else {}
    )
    if openers:
        stated = named_values(settings.words.meanings)
        stated[_WANTING] = ", ".join(filter(None, (stated.get(_WANTING), *openers)))
        values["words.meanings"] = [f"{english}: {words}" for english, words in stated.items()]
    return values | ({"words.filler": [*settings.words.filler, *filler]} if filler else {})


def _openers(texts: Sequence[str], neutral: Sequence[str]) -> list[str]:
    """Words that start requests and stand nowhere else, as verbs of asking do."""
    sentences = [words for text in texts if (words := words_of(text))]
    first, anywhere = Counter(it[0] for it in sentences), Counter(chain(*sentences))
    return [word for word in neutral if first[word] >= _PRECISION * anywhere[word] > 0]


def _read_as_english(texts: Sequence[str], settings: Settings) -> set[str]:
    """The words that name nothing, if most of the texts are read as they stand."""
    commands = [next(iter(settings.read(text)), None) for text in texts]
    read = sum(each.score * each.clarity for each in commands if each and each.act is Act.REQUEST)
    if 2 * read < len(texts):
        return set()
    targets = [step.target for each in commands if each for step in each.steps if step.target]
    names = {word for each in targets for word in each.name + each.qualities}
    return set(words_of(" ".join(texts))) - names


def _labels(trial: Trial) -> set[str]:
    labels = next((each.labels for each in trial.objects if each.id == trial.target), {}) or {
        trial.target: 1.0
    }
    return {label for label, score in labels.items() if score >= FIRM_SHARE * max(labels.values())}
