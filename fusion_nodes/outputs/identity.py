"""Identity findings as messages."""

from collections.abc import Mapping
from typing import Any

from fusion_nodes.arrays import entropy
from fusion_nodes.identity.engine import Identified
from fusion_nodes.identity.findings import Finding
from fusion_nodes.outputs.messages import Messages


def identity_posterior(messages: Messages, found: Identified, rule: str, now: float) -> Any:
    make, finding = messages.type_of("fusion_msgs/Posterior"), found.finding
    heading = {"header": messages.header(now), "person": found.person, "rule": rule}
    if finding is None:
        return make(**heading, unknown=1.0)
    return make(
        **heading,
        ids=list(finding.ids),
        probabilities=finding.probabilities.tolist(),
        best=finding.ids[0],
        confidence=finding.confidence,
        unknown=finding.unknown,
        entropy=float(entropy(finding.probabilities)),
        conflict=finding.conflict,
        cues=[
            messages.type_of("fusion_msgs/CueEvidence")(
                source=name, unknown=1.0 - finding.scores.get(name, 0.0), age=float(age)
            )
            for name, age in found.ages.items()
        ],
    )


def forensic_report(
    messages: Messages,
    person: str,
    finding: Finding,
    reliabilities: Mapping[str, float],
    now: float,
) -> Any:
    names, conflicts = list(finding.scores), finding.conflicts
    return messages.type_of("fusion_msgs/ForensicReport")(
        header=messages.header(now),
        person=person,
        identity=finding.ids[0],
        match_probability=finding.match_probability,
        modalities=names,
        modality_scores=list(finding.scores.values()),
        modality_weights=[finding.weights[name] for name in names],
        reliabilities=[reliabilities[name] for name in names],
        modality_agreement=float(finding.agreement),
        cross_consistency=1.0 - finding.conflict,
        dominant_modality=max(names, key=finding.weights.__getitem__, default=""),
        weakest_modality=min(names, key=finding.weights.__getitem__, default=""),
        contributing_dims=list(finding.contributions),
        contributions=list(finding.contributions.values()),
        conflicts_for=[each[0] for each in conflicts],
        conflicts_against=[each[1] for each in conflicts],
        conflict_gaps=[each[2] for each in conflicts],
        suspect=finding.suspect,
    )
