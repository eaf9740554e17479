"""The identity engine on ROS topics. Templates and embeddings never leave it."""

from collections.abc import Callable
from datetime import date
from functools import partial
from math import inf
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np

from fusion_msgs.srv import Enrol, Feedback
from fusion_nodes.errors import BadInput
from fusion_nodes.events import Scores, seconds
from fusion_nodes.identity.calibration import read_calibration
from fusion_nodes.identity.engine import IdentityEngine
from fusion_nodes.identity.gallery import Gallery, Record, editing, read_gallery
from fusion_nodes.identity.judges import Judge, ScoreJudge
from fusion_nodes.identity.settings import (
    BIOMETRIC_TYPES,
    IdentitySettings,
    build_identity_settings,
)
from fusion_nodes.identity.themis import read_themis
from fusion_nodes.inputs.features import MAX_VALUES
from fusion_nodes.inputs.health import Health
from fusion_nodes.outputs.identity import forensic_report, identity_posterior
from fusion_nodes.ros.bus import NodeBus
from fusion_nodes.ros.diagnostics import Diagnostics, Watched
from fusion_nodes.ros.loop import spin
from fusion_nodes.ros.managed import ManagedNode
from fusion_nodes.ros.parameters import LiveSettings
from fusion_nodes.ros.runtime import MESSAGES, ros
from fusion_nodes.settings.declare import type_named

_GALLERY_PERIOD = 0.25  # s between looks at the file


class IdentityNode(ManagedNode):
    def __init__(self) -> None:
        super().__init__("identity")
        self.settings = LiveSettings(self, lambda given, _: build_identity_settings(given))
        settings = self.settings.current
        self._engine = IdentityEngine(
            settings, _judge(settings), Gallery() if settings.gallery else None
        )
        self._gallery_state: Any = None
        self._gallery_problem, self._gallery_due = "", -inf
        self._posteriors = self.publisher("fusion_msgs/Posterior", "identity/posterior")
        self._reports = self.publisher("fusion_msgs/ForensicReport", "identity/report")
        bus, watched = NodeBus(self), {}
        for name, each in settings.inputs.items():
            watched[name] = Watched(
                each.topic, type_named(each.type, BIOMETRIC_TYPES), Health(), occasional=True
            )
            if each.topic:
                bus.subscribe(
                    each.topic,
                    watched[name].type,
                    partial(self._on_sample, name, watched[name].health),
                )
        self._embedded = {name for name, each in watched.items() if each.type.endswith("Features")}
        self.create_service(Feedback, "identity/feedback", self._on_feedback)
        if settings.allow_enrolment:
            self.create_service(Enrol, "identity/enrol", self._on_enrol)
            self.get_logger().warning("Anyone on the ROS network can enrol.")
        if self._engine.judge.name == "uncalibrated":
            self.get_logger().warning("With no `calibration` or `model`, nobody can be authorised.")
        self._diagnostics = Diagnostics(
            self, bus.shed, watched, self.settings.complaints, self._gallery_status
        )

    def work(self, now: float) -> float:
        engine = self._engine
        engine.settings = self.settings.current
        if engine.settings.gallery and monotonic() >= self._gallery_due:
            self._follow_gallery()
        results = engine.advance(now)
        for each in results if self.is_active else ():
            self._posteriors.publish(identity_posterior(MESSAGES, each, engine.judge.name, now))
            if each.finding and self._reports.get_subscription_count():
                self._reports.publish(
                    forensic_report(MESSAGES, each.person, each.finding, engine.reliabilities, now)
                )
        self._diagnostics.step(now)
        return engine.due

    def _follow_gallery(self) -> None:
        """A gallery that cannot be read counts as empty."""
        self._gallery_due, path = monotonic() + _GALLERY_PERIOD, Path(self._engine.settings.gallery)
        try:
            status = path.stat()
            state: Any = status.st_ino, status.st_ctime_ns, date.today()
        except OSError:
            state = "absent"
        if state == self._gallery_state:
            return
        self._gallery_state, self._gallery_problem = state, ""
        try:
            gallery = read_gallery(path)
            gallery.drop_expired(date.today())
            for modality in gallery.templates.keys() & self._embedded:
                self._engine.judge.check(
                    modality, gallery.templates[modality].shape[1], gallery.extractors[modality]
                )
        except BadInput as error:
            gallery, self._gallery_problem = Gallery(), f"Nobody is recognised. {error}"
            self.get_logger().error(self._gallery_problem)
        self._engine.use(gallery)

    def _gallery_status(self, _now: float) -> dict[str, tuple[str, dict[str, str]]]:
        gallery = self._engine.gallery
        return (
            {"gallery": (self._gallery_problem, {"people": str(len(gallery.records))})}
            if gallery
            else {}
        )

    def _on_sample(self, name: str, health: Health, message: Any, now: float) -> None:
        health.arrive(now)
        time = seconds(message.header.stamp) or now
        health.skew = now - time
        try:
            if hasattr(message, "ids"):
                checked = Scores(name, time, message.ids, message.scores.tolist())
                self._engine.add_scores(
                    name,
                    message.person,
                    dict(zip(checked.ids, checked.scores, strict=True)),
                    time,
                    now,
                )
            elif len(message.values) > MAX_VALUES:
                raise BadInput(f"It has over {MAX_VALUES} values.")
            else:
                values = np.asarray(message.values)
                self._engine.add_embedding(
                    name, message.person, values, message.extractor, message.log_variance, time, now
                )
        except BadInput as error:
            health.drop(str(error), now)

    def _on_feedback(self, request: Any, response: Any) -> Any:
        try:
            response.reliability = self._engine.feedback(request.modality, request.was_correct)
            response.success = True
        except BadInput as error:
            response.message = str(error)
        return response

    def _on_enrol(self, request: Any, response: Any) -> Any:
        try:
            samples, extractors = self._engine.embeddings_of(request.person)
            if not samples:
                raise BadInput("That person has no fresh embedding.")
            with editing(self._engine.settings.gallery) as gallery:
                gallery.enrol(
                    request.name,
                    Record(request.consent, date.today().isoformat()),
                    samples,
                    extractors,
                )
            response.success = True
        except BadInput as error:
            response.message = str(error)
        return response


def _judge(settings: IdentitySettings) -> Judge:
    judge: Judge = (
        read_themis(settings.model)
        if settings.model
        else ScoreJudge(read_calibration(settings.calibration) if settings.calibration else None)
    )
    if judge.simulated and not settings.simulated:
        raise BadInput(
            f"{settings.model or settings.calibration} was made from simulated people, "
            "and must not judge real ones."
        )
    return judge


def main(running: Callable[[], bool]) -> None:
    with ros():
        node = IdentityNode()
        spin(node, running, node.settings.current.executor)
