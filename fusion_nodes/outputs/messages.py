"""The messages of fusion_msgs, built by a factory so that this needs no ROS."""

from collections.abc import Callable
from typing import Any

from fusion_nodes.arrays import entropy
from fusion_nodes.events import Event, Outcome, Quaternion, Ray, Scene, Speech, Vector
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

    def quaternion(self, orientation: Quaternion | None) -> Any:
        x, y, z, w = map(float, orientation or (0, 0, 0, 1))
        return self.type_of("geometry_msgs/Quaternion")(x=x, y=y, z=z, w=w)

    def pose(self, position: Vector | None, orientation: Quaternion | None = None) -> Any:
        point, turn = self.vector(position or _ORIGIN), self.quaternion(orientation)
        return self.type_of("geometry_msgs/Pose")(position=point, orientation=turn)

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
            slot=posterior.slot,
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
            target_pose=self.pose(decision.position, decision.orientation),
            has_pose=decision.position is not None,
            candidates=list(decision.candidates),
            confidence=float(decision.confidence),
            identity=decision.identity,
            identity_confidence=float(decision.identity_confidence),
            valid_until=self.time(decision.valid_until),
            reason_code=decision.reason_code,
            reason=decision.reason,
            transcript=decision.transcript,
            destination=decision.destination,
            destination_pose=self.pose(decision.destination_position),
            has_destination_pose=decision.destination_position is not None,
            target_label=decision.target_label,
            target_size=float(decision.target_size),
            step=decision.step,
            steps=decision.steps,
        )

    def outcome(self, outcome: Outcome) -> Any:
        fields = outcome._asdict() | {"status": int(outcome.status)}
        return self.type_of("fusion_msgs/Outcome")(**fields)

    def target(self, decision: Decision) -> Any:
        header, pose = (
            self.header(decision.time, decision.frame),
            self.pose(decision.position, decision.orientation),
        )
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
                    orientation=self.quaternion(each.orientation),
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
                word_starts=list(map(float, event.word_starts)),
                word_ends=list(map(float, event.word_ends)),
            )
        return self.type_of("fusion_msgs/Scores")(
            header=header, person=event.person, ids=list(event.ids), scores=scores
        )
