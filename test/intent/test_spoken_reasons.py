"""A robot that reads a reason aloud hears itself, and stops and objections count whoever speaks."""

import ast

from helpers import ROOT, Run, say, scene

from fusion_nodes.events import Outcome, Status


def sentences(path):
    """Those in the code itself, and not in its docstrings, errors or the help of its settings."""
    nodes = list(ast.walk(ast.parse(path.read_text())))
    unspoken = {it.value for it in nodes if isinstance(it, ast.Expr)}
    for each in nodes:
        if isinstance(each, ast.Call) and ast.unparse(each.func) in ("setting", "BadInput"):
            unspoken.update(ast.walk(each))
    texts = (it.value for it in nodes if isinstance(it, ast.Constant) and it not in unspoken)
    return [it for it in texts if isinstance(it, str) and it[:1].isupper() and it[-1] in ".?"]


def stops_the_task(text, heard=None):
    run = Run(scene(0), say("give me the bowl", 0), until=4, objects__max_age=100)
    run.engine.report(Outcome(99, Status.FAILED, reason=text), 4)
    run.engine.robot_speaks(True, 4)
    run.offer(say(heard or text, 4.5), 6)
    return run.wait(8).deeds != ["bring bowl"]


def test_no_reason_stops_the_robot():
    patterns = "intent/*.py", "outputs/performer.py", "language/questions.py", "body/*.py"
    paths = [it for each in patterns for it in (ROOT / "fusion_nodes").glob(each)]
    texts = [text for it in paths for text in sentences(it)]
    assert len(texts) > 40 and stops_the_task("Tell me to stop.")
    assert list(filter(stops_the_task, texts)) == []


def test_a_person_may_still_object_over_it():
    for heard in ("no", "no, not that one", "no, red cup", "there is no red cup no wait"):
        assert stops_the_task("There is no red cup.", heard)
