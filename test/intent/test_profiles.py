"""What the engine learns of a person, from whom, and what it never learns."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import BLUE_CUP, BOWL, CEILING, EYES, RED_CUP, TABLE, Run, look, say, scene, thing

from fusion_nodes.cues.habits import Habits
from fusion_nodes.events import Outcome, Ray, Status
from fusion_nodes.intent.profiles import Pupil

ANN = Pupil("ann")


class Visits(Run):
    """Requests a while apart, by people who stay in view."""

    def __init__(self, objects=TABLE, **settings):
        super().__init__(**settings)
        self.objects = objects

    def hear(self, text, *rays, person="ann"):
        """Gives the decision on it."""
        start, count = self.now, len(self.decisions)
        cues = [replace(each, time=start + 0.5, person=person) for each in rays]
        self.play(scene(start, self.objects), *cues, say(text, start, person=person), delay=0.2)
        self._stay(2)
        return self.decisions[count:][-1]

    def finish(self, status=Status.DONE, meant=""):
        self.engine.report(Outcome(self.decisions[-1].request_id, status, meant=meant), self.now)
        self._stay(40)

    def _stay(self, seconds):
        for _ in range(seconds * 2):
            self.add(scene(self.now + 0.5, self.objects), self.now + 0.5)
            for person in ("ann", "bob"):
                self.engine.notice(person, self.now)

    @property
    def profile(self):
        return self.engine.profiles.of.get(ANN)


def askew(at, radians=0.2):
    x, y, z = look(at).direction
    turned = complex(x, y) * np.exp(1j * radians)
    return Ray("pointing", 0, (turned.real, turned.imag, z), EYES)


def taught_to_allow_for_a_bias(**settings):
    run = Visits(**settings)
    for meant in TABLE * 6:
        if run.hear("give me that", askew(meant)).kind.name == "CLARIFY":
            run.hear(f"the {meant.id.replace('_', ' ')}")
        run.finish(meant=meant.id)
    return run


def test_a_bias_is_learnt_for_that_person_alone():
    run = taught_to_allow_for_a_bias()
    assert run.hear("give me that", askew(BOWL)).target == "bowl"
    run.finish()
    assert run.hear("give me that", askew(BOWL), person="bob").target != "bowl"
    assert "pointing" in str(run.profile) and list(run.engine.profiles.of) == [ANN]


def test_learning_can_be_turned_off():
    assert not taught_to_allow_for_a_bias(profiles__learn=False).engine.profiles.of


def test_a_guess_that_nobody_confirmed_teaches_nothing():
    run = Visits()
    assert run.hear("give me that", askew(BOWL, 0)).target == "bowl"
    run.finish()
    assert run.profile is None


@pytest.mark.parametrize("how", ["correction", "outcome"])
def test_a_correction_and_a_wrong_outcome_each_teach_once(how):
    run = Visits()
    run.hear("give me that", askew(BOWL, 0.05))
    if how == "correction":
        assert run.hear("no, the red cup").target == "red_cup"
    run.finish(*[Status.WRONG] * (how == "outcome"))
    assert run.profile.lessons == 1


def test_a_change_of_mind_teaches_nothing():
    run = Visits()
    run.hear("give me the bowl", askew(BOWL, 0))
    run.hear("no, the red cup")
    run.finish()
    assert not (run.profile and run.profile.lessons)


def test_my_cup_is_learnt_and_can_be_unlearnt():
    run = Visits()
    for colour in ("blue", "red"):
        for _ in range(8):
            decision = run.hear("give me my cup")
            if decision.target != f"{colour}_cup":
                run.hear(f"{'no, ' * bool(decision.target)}the {colour} one")
            run.finish()
        assert decision.target == f"{colour}_cup"
    assert run.hear("give me my cup", person="bob").kind.name == "CLARIFY"


@pytest.mark.parametrize("meant", [RED_CUP, BLUE_CUP])
def test_whose_left_they_mean(meant):
    run = Visits()
    for _ in range(4):
        decision = run.hear("give me the cup on the left", look(CEILING))
        if decision.target != meant.id:
            run.hear(f"{'no, ' * bool(decision.target)}the {meant.id.replace('_', ' ')}")
        run.finish()
    assert decision.target == meant.id


def test_one_things_name_never_comes_to_commit_to_another():
    run = Visits([thing("spoon", 0.6, 0.2), thing("knife", 0.6, -0.2)])
    for _ in range(8):
        assert run.hear("give me the spoon").target == "spoon"
        run.hear("no, the knife")
        run.finish()


def test_a_stop_is_still_a_stop():
    run = taught_to_allow_for_a_bias()
    run.hear("give me the bowl")
    assert run.hear("stop").kind.name == "STOP"


def test_a_profile_ends_with_its_track():
    run = taught_to_allow_for_a_bias()
    run.wait(run.now + 600)
    assert run.profile is None


def test_no_run_of_labels_takes_a_habit_past_its_bound():
    habits = Habits.unknown((("pointing", "bias"),))
    for _ in range(2000):
        after = habits.taught(np.zeros(2), np.array([[0.3, -0.3]]), np.array([True, False]))
        assert 0 <= after.mean[0] - habits.mean[0] <= 0.5
        habits = after
    assert habits.changes["pointing"]["bias"] == pytest.approx(0.3)


def knows_my_cup(times, **options):
    run = Visits(**options)
    for _ in range(times):
        run.hear("give me my cup")
        run.hear("the blue one")
        run.finish()
    return run


def test_a_wrong_outcome_undoes_a_name():
    run = knows_my_cup(2)
    assert run.hear("give me my cup").target == "blue_cup"
    run.finish(Status.WRONG)
    assert run.hear("give me my cup").kind.name == "CLARIFY"


def test_accepting_a_substitute_once_does_not_make_it_theirs():
    run = knows_my_cup(2)
    run.hear("give me my cup")
    run.finish(meant="blue_cup")
    run.objects = [RED_CUP, BOWL]
    run.finish()
    for _ in range(2):
        assert run.hear("give me my cup").kind.name == "CLARIFY"
        run.hear("yes")
        run.finish()


def test_an_answer_that_is_taken_back_is_unlearnt():
    run = Visits()
    for text in ("give me my cup", "the red one", "never mind"):
        run.hear(text)
    assert not run.profile.names


def test_each_slot_of_a_request_counts_once():
    plates = [
        thing(f"plate_{at}", 0.3, at / 3)._replace(labels={"plate": 0.9, colour: 0.9})
        for at, colour in enumerate(("green", "yellow"))
    ]
    run = Visits(TABLE + plates, actions=["put"])
    for text in ("put my cup on my plate", "the blue one", "the green one"):
        run.hear(text)
    run.finish(meant="blue_cup")
    assert run.profile.names == {"my cup": {"blue cup": 1}, "my plate": {"green plate": 1}}


def test_a_new_word_is_asked_about_before_it_is_acted_on():
    run, kinds = Visits(), []
    for _ in range(5):
        kinds.append(run.hear("give me the blorp").kind.name)
        if kinds[-1] != "COMMIT":
            run.hear("no, I mean the blue cup" if kinds[-1] == "REJECT" else "yes")
        run.finish()
    assert kinds == ["REJECT"] * 3 + ["CLARIFY", "COMMIT"]
