"""The intent engine on ROS topics."""

from collections.abc import Callable
from math import inf
from time import sleep
from typing import Any

from std_srvs.srv import Trigger

from fusion_nodes.errors import BadInput
from fusion_nodes.identity.profile_keeper import ProfileKeeper
from fusion_nodes.inputs.intake import Intake
from fusion_nodes.intent.engine import Engine
from fusion_nodes.intent.results import Decision, Kind, Posterior, Result
from fusion_nodes.intent.settings import Settings
from fusion_nodes.loading import build_settings
from fusion_nodes.outputs.hri_intent import hri_intent
from fusion_nodes.outputs.markers import markers
from fusion_nodes.outputs.performer import Performer
from fusion_nodes.ros.bus import NodeBus
from fusion_nodes.ros.diagnostics import Diagnostics, Watched
from fusion_nodes.ros.loop import spin
from fusion_nodes.ros.managed import ManagedNode
from fusion_nodes.ros.parameters import LiveSettings
from fusion_nodes.ros.perform_client import PerformClient
from fusion_nodes.ros.runtime import MESSAGES, ros
from fusion_nodes.settings.parameters import Parameters
from fusion_nodes.view.text import printable

_MARKER_PERIOD, _HINTS_PERIOD = 0.1, 0.25  # s
_MOST_SHOWN = 8  # profiles
_LAST_WORDS = 0.1  # s for a cancellation to leave


def _build(parameters: Parameters, before: Settings | None) -> Settings:
    return build_settings(parameters, model=before.fitted if before else None)


class IntentNode(ManagedNode):
    def __init__(self) -> None:
        super().__init__("intent")
        self.settings = LiveSettings(self, _build)
        self._engine = Engine(self.settings.current)
        self._engine.warm_up()
        bus = NodeBus(self, lambda: self._engine.settings.tf.tolerance)
        self._intake = Intake(self._engine, bus)
        self._posteriors = self.publisher("fusion_msgs/Posterior", "intent/posterior")
        self._decisions = self.publisher("fusion_msgs/Decision", "intent/decision")
        self._targets = self.publisher("geometry_msgs/PoseStamped", "intent/target")
        self._markers = self.publisher("visualization_msgs/MarkerArray", "intent/markers")
        self._hints = self.latched_publisher("std_msgs/String", "intent/hints")
        self._hinted = ""
        self._next_markers = self._next_hints = -inf
        topic = self._engine.settings.hri_intents
        self._intents = self.publisher("hri_actions_msgs/Intent", topic) if topic else None
        gallery = self._engine.settings.profiles.gallery
        self._keeper = ProfileKeeper(self._engine.profiles, gallery) if gallery else None
        self._performer: Performer | None = None
        if action := self._engine.settings.perform:
            server = PerformClient(self, action)
            self._performer = Performer(
                server, lambda: self.settings.current, self._engine.refreshed
            )
            self._outcomes = self.publisher("fusion_msgs/Outcome", "intent/outcome")
        self.create_service(Trigger, "intent/request", self._on_request)
        self.create_service(Trigger, "intent/reset", self._on_reset)
        watched = {
            name: Watched(
                each.place,
                each.name,
                each.health,
                each.is_occasional,
            )
            for name, each in self._intake.inputs.items()
        }
        self._diagnostics = Diagnostics(
            self, bus.shed, watched, self.settings.complaints, self._more_statuses
        )

    def work(self, now: float) -> float:
        self._engine.settings = self.settings.current
        if not self.is_active:
            self._engine.suspend(now)
        results = self._intake.advance(now)
        if not self.is_active:
            results = []
        self._publish(results, now)
        decided = any(isinstance(each, Decision) for each in results)
        if decided or (results and not 0 < self._next_markers - now <= _MARKER_PERIOD):
            self._next_markers = now + _MARKER_PERIOD
            self._publish_markers([each for each in results if isinstance(each, Posterior)])
        if not 0 < self._next_hints - now <= _HINTS_PERIOD:
            self._publish_hints(now)
        self._diagnostics.step(now)
        return min(self._intake.due, self._performer.due) if self._performer else self._intake.due

    def pause(self, now: float) -> None:
        self._publish(self._engine.suspend(now), now)

    def finish(self) -> None:
        if self._performer and self._performer.is_at_work:
            self.pause(self.now())
            sleep(_LAST_WORDS)
        if self._keeper:
            self._keeper.close()

    def _publish(self, results: list[Result], now: float) -> None:
        for result in results:
            if isinstance(result, Posterior):
                self._posteriors.publish(MESSAGES.posterior(result))
                continue
            if self._performer:
                self._performer.take(result, now)
            self._publish_decision(result)
        # The engine hears these on the topic, as it would the robot's own, and so does a replay.
        for outcome in self._performer.advance(now) if self._performer else ():
            self._outcomes.publish(MESSAGES.outcome(outcome))
            if outcome.reason:
                self.get_logger().warning(
                    f"Request {outcome.request_id}: {printable(outcome.reason)}"
                )

    def quiet_for(self, now: float) -> float:
        if self.get_clock().ros_time_is_active:
            return 0.0  # a simulated clock may run at any speed
        return self._engine.rate_limit_ends - now

    def _more_statuses(self, now: float) -> dict[str, tuple[str, dict[str, str]]]:
        """A robot need not report outcomes, so their silence is no fault."""
        outcomes, statuses = self._intake.outcome_health, {}
        if outcomes.received:
            counts = {"received": str(outcomes.received), "drops": str(outcomes.dropped)}
            statuses["intent/outcome"] = outcomes.recent_problem(now), counts
        if health := self._intake.people_health:
            tracked = {part: " ".join(ids) for part, ids in self._intake.humans.tracked.items()}
            statuses["people"] = health.recent_problem(now), tracked
        if self._keeper:
            self._keeper.step()
            statuses["profiles"] = self._keeper.problem, {}
        for pupil, profile in list(self._engine.profiles.of.items())[-_MOST_SHOWN:]:
            statuses[f"profile of {pupil}"] = "", {"learnt": str(profile)}
        return statuses

    def _on_request(self, _request: Any, response: Any) -> Any:
        try:
            if not self.is_active:
                raise BadInput("The node is not active. Activate it first.")
            response.message = f"Request {self._engine.trigger(self.now())} is open."
            response.success = True
        except BadInput as error:
            response.message = str(error)
        return response

    def _on_reset(self, _request: Any, response: Any) -> Any:
        self._engine.reset(self.now())
        response.success, response.message = (
            True,
            "Cues are forgotten, and open requests have lapsed.",
        )
        return response

    def _publish_decision(self, decision: Decision) -> None:
        self._decisions.publish(MESSAGES.decision(decision))
        if decision.kind == Kind.COMMIT and decision.position is not None:
            self._targets.publish(MESSAGES.target(decision))
        if self._intents and decision.kind in (Kind.COMMIT, Kind.STOP):
            self._intents.publish(hri_intent(self._intents.msg_type, decision))
        reason = printable(decision.reason)
        self.get_logger().info(f"Request {decision.request_id}: {decision.kind.name}. {reason}")

    def _publish_hints(self, now: float) -> None:
        self._next_hints = now + _HINTS_PERIOD
        if self._hints.get_subscription_count():
            before, self._hinted = self._hinted, self._engine.hints(now).to_json()
            if self._hinted != before:
                self._hints.publish(self._hints.msg_type(data=self._hinted))

    def _publish_markers(self, posteriors: list[Posterior]) -> None:
        if self._markers.get_subscription_count():
            lifetime = self._engine.settings.posterior.heartbeat + 0.5
            for posterior in posteriors:
                if posterior.frame:
                    self._markers.publish(markers(MESSAGES, posterior, lifetime))


def main(running: Callable[[], bool]) -> None:
    with ros():
        node = IntentNode()
        spin(node, running, node.settings.current.executor)
