"""Which action a step asks for, from verbs and from gestures."""

from dataclasses import replace

import numpy as np

from fusion_nodes.arrays import TINY
from fusion_nodes.cues.scores import ScoresModel
from fusion_nodes.cues.speech import SpeechModel
from fusion_nodes.intent.fusion import fuse
from fusion_nodes.intent.plan import Verdict
from fusion_nodes.intent.results import Kind
from fusion_nodes.intent.settings import STOP
from fusion_nodes.intent.situation import Situation
from fusion_nodes.intent.utterance import Utterance
from fusion_nodes.language.command import OTHER_ACTION
from fusion_nodes.settings.sources import SpeechSource


def action_probabilities(situation: Situation, step: int = 0) -> dict[str, float]:
    """Over the actions that the robot has. Empty if no cue says anything about them."""
    settings, cues = situation.settings, []
    for utterance in situation.utterances if situation.turn.segments else ():
        source, said = settings.of_kind(SpeechSource)[utterance.source], _verbs(utterance, step)
        named = np.array([said.get(name, 0.0) for name in settings.action_names])
        model = SpeechModel(utterance.source, source, settings.fitted)
        cues.append(model.cue(utterance.start, utterance.end, named))
    for name, samples in situation.samples.items() if step == 0 else ():
        if isinstance(scores := settings.stream_models[name], ScoresModel):
            gestures = [it for it in samples if scores.is_about_actions(it, situation.portable)]
            cues += [scores.action_evidence(gestures)] if gestures else []
    # A gesture that is mostly "none" is no reason to doubt the words.
    cues = [replace(cue, theta=0.0) for cue in cues if cue.weight > 0.25]
    if not cues:
        return {}
    names = settings.action_names
    fused = fuse(settings, cues, np.ones(len(names)), names)
    return dict(zip(names, fused.probabilities.tolist(), strict=True))


def action_verdict(
    situation: Situation, step: int, probabilities: dict[str, float], usual: str
) -> Verdict:
    """`usual` is the action if no cue names one."""
    settings = situation.settings
    for utterance in situation.utterances:
        said = _verbs(utterance, step)
        unlisted = {name: chance for name, chance in said.items() if name not in settings.action}
        if sum(unlisted.values()) > 0.5:
            return unsupported(max(unlisted, key=unlisted.__getitem__))
        if unlisted and probabilities:
            most = 1 - sum(unlisted.values())
            probabilities = {name: min(chance, most) for name, chance in probabilities.items()}
    if not probabilities:
        return Verdict(Kind.COMMIT, actions=[usual])
    best = max(probabilities, key=probabilities.__getitem__)
    confidence = probabilities[best]
    if confidence >= settings.commit.threshold and best != STOP:
        return Verdict(Kind.COMMIT, confidence=confidence, level=confidence, actions=[best])
    ranked = sorted(probabilities, key=lambda name: -probabilities[name])
    likely = [name for name in ranked if probabilities[name] >= settings.clarify.ratio * confidence]
    return Verdict(Kind.CLARIFY, "ambiguous_action", "", confidence, 0.0, likely)


def unsupported(action: str) -> Verdict:
    verb = "do that" if action == OTHER_ACTION else f"{action.replace('_', ' ')} things"
    verb = "go anywhere" if action == "go_to" else verb
    return Verdict(Kind.REJECT, "unsupported_action", f"I cannot {verb}.", actions=[action])


def _verbs(utterance: Utterance, step: int) -> dict[str, float]:
    """How well it was heard already counts against the target, and need not count twice."""
    said: dict[str, float] = {}
    having = [each for each in utterance.alternatives if step < len(each.steps)]
    heard = sum(each.weight for each in having) + TINY
    for each in having:
        for name, chance in each.steps[step].actions.items():
            said[name] = said.get(name, 0.0) + chance * each.weight / heard
    return said
