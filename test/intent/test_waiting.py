"""A voice-activity topic ends the wait for further words."""

import pytest
from helpers import Run, say, scene


def heard(sounds, transcripts):
    """Sounds are spans, and transcripts are (arrival, speech)."""
    run = Run(scene(0), objects__max_age=60)
    edges = [(time, at == 0) for span in sounds for at, time in enumerate(span)]
    for now, item in sorted([*edges, *transcripts], key=lambda pair: pair[0]):
        if isinstance(item, bool):
            run.wait(now).engine.anyone_speaks("speech", item, now)
        else:
            run.add(item, now)
    return run.wait(40)


@pytest.mark.parametrize(("arrival", "decided"), [(2.2, 2.6), (2.6, 2.6), (3.0, 3.0)])
def test_it_decides_once_the_gap_has_passed_in_silence(arrival, decided):
    run = heard([(1, 2)], [(arrival, say("give me the bowl", 1))])
    assert (run.deeds, run.decisions[0].time) == (["bring bowl"], pytest.approx(decided))


def test_it_waits_while_someone_speaks_and_for_their_words():
    words = [(2.5, say("give me the red cup", 1)), (7.0, say("no, the bowl", 2.4, 4))]
    run = heard([(1, 2), (2.4, 6.4)], words)
    assert "bring red_cup" not in run.deeds and run.standing == ["bring bowl"]
    assert run.decisions[-1].time == pytest.approx(7.0)


def test_a_cough_or_a_stuck_topic_holds_it_only_so_long():
    words = [(2.5, say("give me the bowl", 1))]
    assert heard([(1, 2), (2.3, 2.5)], words).decisions[0].time == pytest.approx(4.0)
    assert heard([(1, 39)], words).decisions[0].time == pytest.approx(22.0)


@pytest.mark.parametrize("sounds", [[], [(0.1, 0.2)]])
def test_with_no_sign_of_these_words_it_waits_as_usual(sounds):
    run = heard(sounds, [(2.5, say("give me the bowl", 1))])
    assert run.decisions[0].time == pytest.approx(3.5)
