"""Questions that can be spoken, and answered in the same words."""

from collections.abc import Sequence

import numpy as np

from fusion_nodes.cues.keywords import words_of
from fusion_nodes.intent.belief import Belief

_MOST_NAMES = 4


def question(names: Sequence[str]) -> str:
    shown = [*names[:_MOST_NAMES], *(["another"] if len(names) > _MOST_NAMES else [])]
    listed = shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} or {shown[-1]}"
    return f"Do you mean {listed}?"


def spoken(belief: Belief, ids: Sequence[str]) -> list[str]:
    """Each object by its labels, with "left" or "right" for twins. Failing that, by its id."""
    stage, colours = belief.stage, belief.settings.words.colours
    rows = [stage.index[name] for name in ids]
    names = []
    for row in rows:
        labels = stage.objects[row].labels
        kinds = (
            [label for label in labels if (label in colours) == is_colour]
            for is_colour in (True, False)
        )
        names.append(
            " ".join(
                words_of(" ".join(max(kind, key=labels.__getitem__) for kind in kinds if kind))
            )
        )
    if len(names) == 2 and names[0] == names[1] and names[0] and belief.viewpoint:
        leftness = belief.viewpoint.weigh("left", np.isin(np.arange(len(stage.ids)), rows))[rows]
        if leftness.min() < 0.1:
            names = [f"{'left' if each == 1 else 'right'} {names[0]}" for each in leftness]
    return [
        f"the {name}" if name and names.count(name) == 1 else own
        for name, own in zip(names, ids, strict=True)
    ]
