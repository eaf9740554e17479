from benchmarks.simulation import alignment_errors, closed_loop_score, two_gestures, with_all_rays
from fusion_nodes import Engine, load_settings
from fusion_nodes.intent.results import Decision, Kind
from fusion_nodes.sim.offline import converse
from fusion_nodes.sim.settings import SimSettings
from fusion_nodes.view.score import Score


def test_the_same_seed_gives_the_same_run():
    def cues(seed):
        run = converse(Engine(load_settings()), SimSettings(seed=seed), 15)
        return [item for _, role, item in run if role != "result"]

    assert cues(1) == cues(1) != cues(2)


def test_alignment_at_least_halves_the_errors():
    requests, aligned, newest = alignment_errors(seed=1, duration=600)
    assert requests > 50 and 2 * aligned <= newest and newest > 10


def test_the_robot_is_nearly_always_right():
    score = closed_loop_score(seed=2, duration=600)
    assert score.wrong <= 1 and score.right > 10 * score.missed and score.questions > 0


def test_a_late_decision_is_scored_against_its_own_request():
    def commit(target, began):
        return Decision(Kind.COMMIT, "", "", "bring", target, request_time=began)

    score = Score()
    score.expect(commit("cup", 1))
    score.expect(commit("bowl", 6))
    verdicts = [score.judge(commit(*each)) for each in (("cup", 1), ("bowl", 6), ("bowl", 9))]
    assert verdicts == ["right", "right", "wrong: meant nothing"]


def test_put_that_there_takes_each_slots_rays_from_its_own_words():
    _, errors, commits, wrong, _ = two_gestures(1, 400)
    assert commits > 40 and wrong <= 0.05 * commits and 2 * errors <= with_all_rays(1, 400)[1]
