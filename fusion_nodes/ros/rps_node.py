"""RPS on ROS topics."""

from collections.abc import Callable
from functools import partial
from time import sleep
from typing import Any

from rclpy.qos import qos_profile_sensor_data
from std_srvs.srv import SetBool

from fusion_nodes.errors import BadInput
from fusion_nodes.events import seconds
from fusion_nodes.inputs.features import feature_type
from fusion_nodes.inputs.health import Health
from fusion_nodes.ros.actuators import Actuators
from fusion_nodes.ros.bus import NodeBus
from fusion_nodes.ros.diagnostics import Diagnostics, Watched
from fusion_nodes.ros.loop import spin
from fusion_nodes.ros.managed import ManagedNode
from fusion_nodes.ros.parameters import LiveSettings
from fusion_nodes.ros.runtime import MESSAGES, message_type, ros
from fusion_nodes.rps.engine import RpsEngine, Tick
from fusion_nodes.rps.model import RpsModel
from fusion_nodes.rps.settings import RpsSettings, build_rps_settings
from fusion_nodes.settings.parameters import Parameters

_MAX_SKEW = 1.0  # s between a sample's stamp and its arrival
_LAST_WORDS = 0.1  # s for the final commands to leave


class RpsNode(ManagedNode):
    def __init__(self) -> None:
        super().__init__("rps")
        self.settings = LiveSettings(self, self._build)
        settings = self.settings.current
        self._engine = RpsEngine(self._model, settings)
        if self._model.card.simulated:
            self.get_logger().warning(
                "This model was trained on a simulation. It may be wrong on real sensors."
            )
        self._controls = self.publisher("fusion_msgs/Control", "rps/control", 10)
        self._latents = self.publisher("fusion_msgs/Features", "rps/latent", 10)
        self._residuals = self.publisher("std_msgs/Float32", "rps/residual", 10)
        self._masks = self.publisher("fusion_msgs/Scores", "rps/mask", 10)
        self._actuators = Actuators(self, settings, "twist.stamped" in self.settings.given)

        bus, watched = NodeBus(self), {}
        for name, each in settings.inputs.items():
            watched[name] = Watched(each.topic, feature_type(each.type).name, Health())
            if each.topic:
                bus.subscribe(
                    each.topic,
                    watched[name].type,
                    partial(self._on_sample, name, watched[name].health),
                    depth=1,
                )
        if settings.joints:
            bus.subscribe(
                settings.trajectory.joint_states, "sensor_msgs/JointState", self._on_joints, depth=5
            )
        bus.subscribe("intent/decision", "fusion_msgs/Decision", self._on_decision, lossless=True)
        # Posteriors come from the thread that hears a stop, so a hung node sends none either.
        self.create_subscription(
            message_type("fusion_msgs/Posterior"),
            "intent/posterior",
            lambda _: self._engine.hear_intent_node(self.now()),
            qos_profile_sensor_data,
            raw=True,
        )
        self.create_service(SetBool, "rps/enable", self._on_enable)
        self._diagnostics = Diagnostics(
            self, bus.shed, watched, self.settings.complaints, self._actuator_status
        )
        self._was_enabled = False

    def _build(self, parameters: Parameters, before: RpsSettings | None) -> RpsSettings:
        if before is None:
            if not parameters.given.get("model"):
                raise BadInput(
                    "Set `model` to a file from 'fusion rps train', or launch with sim:=true."
                )
            self._model = RpsModel(str(parameters.given["model"]))
        return build_rps_settings(parameters, self._model.card)

    def work(self, now: float) -> float:
        engine = self._engine
        engine.settings = self.settings.current
        self._actuators.follow_listeners(engine.settings)
        if (tick := engine.advance(now)) and self.is_active:
            self._publish(tick, now)
        if engine.enabled != self._was_enabled:
            self._was_enabled = engine.enabled
            self.get_logger().info(
                "Actuators are enabled."
                if engine.enabled
                else f"Actuators are disabled. {engine.why_disabled}"
            )
        self._diagnostics.step(now)
        return engine.due

    def pause(self, now: float) -> None:
        self._publish(self._engine.finish(now), now)

    def finish(self) -> None:
        if self.is_active:
            self.pause(self.now())
        sleep(_LAST_WORDS)

    def _on_sample(self, name: str, health: Health, message: Any, now: float) -> None:
        health.arrive(now)
        settings = self._engine.settings.inputs[name]
        try:
            if header := getattr(message, "header", None):
                health.skew = now - (seconds(header.stamp) or now)
                if abs(health.skew) > _MAX_SKEW:
                    raise BadInput(
                        f"Its stamp is {health.skew:.1f} s behind the clock. "
                        "Synchronise the clocks."
                    )
                if settings.frame and header.frame_id not in (settings.frame, ""):
                    raise BadInput(
                        f"Its frame is '{header.frame_id}', and the model wants '{settings.frame}'."
                    )
            features = self._model.card.modalities[name].features
            self._engine.add(name, feature_type(settings.type).values(message, features), now)
        except BadInput as error:
            health.drop(str(error), now)

    def _on_joints(self, message: Any, now: float) -> None:
        if len(message.name) == len(message.position):
            self._engine.measure(dict(zip(message.name, message.position, strict=True)), now)

    def _on_decision(self, message: Any, _now: float) -> None:
        if message.kind == message.STOP:
            self._engine.stop()

    def _on_enable(self, request: Any, response: Any) -> Any:
        try:
            if request.data and not self.is_active:
                raise BadInput("The node is not active. Activate it first.")
            if request.data:
                self._engine.enable(self.now())
                if not self._engine.enabled:
                    response.message = (
                        "Only rps/control runs. For actuators, set twist.axes or trajectory.joints."
                    )
            else:
                self._engine.disable("The service asked.")
            response.success = True
        except BadInput as error:
            response.message = str(error)
        return response

    def _actuator_status(self, _now: float) -> dict[str, tuple[str, dict[str, str]]]:
        engine = self._engine
        return {
            "actuators": (
                "Stopped. Call rps/enable to go on." if engine.stopped else "",
                {
                    "enabled": str(engine.enabled).lower(),
                    "why not": "" if engine.enabled else engine.why_disabled,
                },
            )
        }

    def _publish(self, tick: Tick, now: float) -> None:
        header = MESSAGES.header(now)
        if tick.commands is not None:
            self._actuators.command(tick.commands, header, self._engine.settings)
        names, values = list(tick.controls), list(tick.controls.values())
        self._controls.publish(
            self._controls.msg_type(header=header, names=names, values=values, valid=tick.valid)
        )
        if self._masks.get_subscription_count():
            ids = list(self._model.card.modalities)
            self._masks.publish(
                self._masks.msg_type(header=header, ids=ids, scores=list(map(float, tick.present)))
            )
        if tick.valid and self._latents.get_subscription_count():
            self._latents.publish(
                self._latents.msg_type(header=header, values=tick.latent.tolist(), extractor="rps")
            )
        if tick.valid and self._residuals.get_subscription_count():
            self._residuals.publish(
                self._residuals.msg_type(data=self._model.fixed_point.disagreement(tick.latent))
            )


def main(running: Callable[[], bool]) -> None:
    with ros():
        node = RpsNode()
        spin(node, running, node.settings.current.executor)
