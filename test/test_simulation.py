from benchmarks.simulation import alignment_errors, closed_loop_score
from fusion_nodes import Engine, load_settings
from fusion_nodes.settings.sim import SimSettings
from fusion_nodes.sim.offline import converse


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
