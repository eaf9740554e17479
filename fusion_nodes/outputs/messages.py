"""The messages of fusion_msgs, built by a factory so that this needs no ROS."""

from collections.abc import Callable
from typing import Any

from fusion_nodes.arrays import entropy
from fusion_nodes.events import Event, Ray, Scene, Speech, Vector
from fusion_nodes.intent.results import Decision, Posterior

_ORIGIN = (0.0, 0.0, 0.0)


def whole_and_nano(seconds: float) -> tuple[int, int]:
    return divmod(round(max(seconds, 0.0) * 1e9), 10**9)


class Messages:
    def __init__(self, type_of: Callable[[str], Callable[..., Any]]) -> None:
        """`type_of("std_msgs/Header")` takes fields by name, and gives the others defaults."""
        self.type_of = type_of

    def time(self, seconds: float, name: str = "builtin_interfaces/Time") -> Any:
        whole, nanoseconds = whole_and_nano(seconds)
        return self.type_of(name)(sec=whole, nanosec=nanoseconds)

    def header(self, seconds: float, frame: str = "") -> Any:
        return self.type_of("std_msgs/Header")(stamp=self.time(seconds), frame_id=frame)

    def vector(self, vector: Vector, name: str = "geometry_msgs/Point") -> Any:
        x, y, z = map(float, vector)
        return self.type_of(name)(x=x, y=y, z=z)

    def pose(self, position: Vector | None) -> Any:
        upright = self.type_of("geometry_msgs/Quaternion")(w=1.0)
        point = self.vector(position or _ORIGIN)
        return self.type_of("geometry_msgs/Pose")(position=point, orientation=upright)

    def posterior(self, posterior: Posterior) -> Any:
        cues = [
            self.type_of("fusion_msgs/CueEvidence")(
                source=cue.source,
                likelihood=cue.likelihood.tolist(),
                unknown=float(cue.unknown),
                age=float(posterior.time - cue.newest),
                text=cue.text,
            )
            for cue in posterior.cues
        ]
        return self.type_of("fusion_msgs/Posterior")(
            header=self.header(posterior.time, posterior.frame),
            person=posterior.person,
            ids=list(posterior.ids),
            probabilities=posterior.probabilities.tolist(),
            best=posterior.best,
            confidence=posterior.confidence,
            unknown=posterior.unknown,
            entropy=float(entropy(posterior.probabilities)),
            conflict=posterior.conflict,
            ignorance=posterior.ignorance,
            rule=posterior.rule,
            request_id=posterior.request_id,
            cues=cues,
            actions=list(posterior.actions),
            action_probabilities=list(posterior.action_probabilities),
        )

    def decision(self, decision: Decision) -> Any:
        return self.type_of("fusion_msgs/Decision")(
            header=self.header(decision.time, decision.frame),
            person=decision.person,
            request_id=decision.request_id,
            request_stamp=self.time(decision.request_time),
            kind=int(decision.kind),
            action=decision.action,
            target=decision.target,
            target_pose=self.pose(decision.position),
            has_pose=decision.position is not None,
            candidates=list(decision.candidates),
            confidence=float(decision.confidence),
            identity=decision.identity,
            identity_confidence=float(decision.identity_confidence),
            valid_until=self.time(decision.valid_until),
            reason_code=decision.reason_code,
            reason=decision.reason,
            transcript=decision.transcript,
        )

    def target(self, decision: Decision) -> Any:
        header, pose = self.header(decision.time, decision.frame), self.pose(decision.position)
        return self.type_of("geometry_msgs/PoseStamped")(header=header, pose=pose)

    def event(self, event: Event) -> Any:
        if isinstance(event, Scene):
            objects = [
                self.type_of("fusion_msgs/SceneObject")(
                    id=each.id,
                    labels=list(each.labels),
                    scores=list(map(float, each.labels.values())),
                    position=self.vector(each.position or _ORIGIN),
                    has_position=each.position is not None,
                    size=float(each.size),
                )
                for each in event.objects
            ]
            return self.type_of("fusion_msgs/Scene")(
                header=self.header(event.time, event.frame), objects=objects
            )
        if isinstance(event, Ray):
            return self.type_of("fusion_msgs/Ray")(
                header=self.header(event.time, event.frame),
                person=event.person,
                origin=self.vector(event.origin),
                direction=self.vector(event.direction, "geometry_msgs/Vector3"),
            )
        header, scores = self.header(event.time), list(map(float, event.scores))
        if isinstance(event, Speech):
            return self.type_of("fusion_msgs/Speech")(
                header=header,
                person=event.person,
                transcripts=list(event.transcripts),
                scores=scores,
                duration=float(event.duration),
            )
        return self.type_of("fusion_msgs/Scores")(
            header=header, person=event.person, ids=list(event.ids), scores=scores
        )
