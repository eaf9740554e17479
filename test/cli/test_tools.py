"""The doctor, the monitor, the timeline and the rqt plugin."""

import os
import subprocess
import sys

import pytest
from helpers import BOWL, fusion, look, say, scene

from fusion_nodes import load_settings
from fusion_nodes.bags.types import Types
from fusion_nodes.bags.writer import bag_writer


def test_a_healthy_bag(capsys, bags):
    assert fusion(capsys, "doctor", bags / "mcap")[:2] == (0, "No problem was found.\n")


@pytest.mark.parametrize(
    ("setting", "fix"),
    [
        ("gaze.topic=/eyes", "Set gaze.topic to one of: /cues/gaze"),
        ("gaze.type=PoseStamped", "Set gaze.type"),
        ("gaze.offset=-1", "set gaze.offset to 0.0"),
        ("frame=odom", "Its frame is 'base_link', not 'odom'"),
        ("speech.scale=log", "Set speech.scale to probability"),
    ],
)
def test_each_finding_has_its_fix(capsys, bags, setting, fix):
    status, output, _ = fusion(capsys, "doctor", bags / "mcap", "--set", setting)
    assert status == 1 and fix in output


def test_the_timeline_explains_each_decision(capsys, bags, tmp_path):
    output = fusion(capsys, "replay", bags / "mcap", "--report", tmp_path / "r.html")[1]
    page = (tmp_path / "r.html").read_text()
    decided = [line for line in output.splitlines() if "LAPSED" not in line]
    assert page.count("<svg") == len(decided) > 5 and "its words arrive" in page


def command(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "fusion_nodes.cli.main", *arguments], capture_output=True, text=True
    )


def test_the_doctor_and_the_monitor_on_a_running_system(robot):
    from rclpy.qos import qos_profile_sensor_data

    robot.start(f"qos_overrides.{robot.namespace}/cues/gaze.subscription.reliability:=reliable")
    robot.start("speech_delay:=0.1", executable="sim_node", wait=False)
    robot.node.create_publisher(robot.type("fusion_msgs/Ray"), "cues/gaze", qos_profile_sensor_data)
    robot.until(lambda: robot.decisions, 60)  # else a slow start would be among the findings
    found = command("doctor", "--namespace", robot.namespace, "--duration", "6")
    assert found.returncode == 1 and [line[:41] for line in found.stdout.splitlines()] == [
        "gaze: the intent node's QoS cannot hear t"
    ]
    watched = command("monitor", "--namespace", robot.namespace, "--duration", "12")
    assert watched.returncode == 0 and ("COMMIT" in watched.stdout or "CLARIFY" in watched.stdout)


def test_the_rqt_plugin_sets_the_rule_and_saves_a_file_that_launches(robot, tmp_path):
    pytest.importorskip(
        "rqt_reconfigure.param_api", reason="rqt is absent; source a ROS 2 that has it"
    )
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from python_qt_binding.QtCore import QObject
    from python_qt_binding.QtWidgets import QApplication

    from fusion_nodes.ros.rqt_plugin import IntentPlugin

    application, context = QApplication([]), QObject()
    context.node, context.add_widget = robot.node, lambda widget: widget.show()
    node, plugin, path = (
        robot.start("gaze.kappa:=77", "hypotheses:=[tea]"),
        IntentPlugin(context),
        tmp_path / "saved.yaml",
    )
    robot.spin(1)
    plugin.panel.rule.textActivated.emit("quantum")
    robot.until(lambda: application.processEvents() or plugin.panel.rule.currentText() == "quantum")
    robot.until(lambda: application.processEvents() or plugin.tuner.editors)
    assert [plugin.tuner.tabText(at) for at in range(3)] == ["First", "Fitted", "Advanced"]
    assert plugin.tuner.widget(0).widget().layout().rowCount() == 20
    plugin.save_to(str(path))
    robot.until(lambda: application.processEvents() or path.exists())
    plugin.shutdown_plugin()
    assert load_settings(path).source["gaze"].kappa == 77
    robot.stop(node)
    robot.start(file=path)
    assert robot.posteriors[-1].rule == "quantum" and robot.status("parameters")["message"] == "OK"


def test_terminal_escapes_in_an_id_stay_out_of_the_page_and_the_terminal(capsys, tmp_path):
    types, evil = Types(), BOWL._replace(id="bowl\x1b[2J\x07")
    with bag_writer(tmp_path / "bag", types) as write:
        for event in (scene(100, [evil]), look(evil, 100.5), say("give me the bowl", 100)):
            write(f"/cues/{event.source}", types.messages.event(event), 102)
    _, *printed = fusion(capsys, "replay", tmp_path / "bag", "--report", tmp_path / "r.html")
    shown = "".join(printed) + (tmp_path / "r.html").read_text()
    assert "bowl?[2J?" in shown and "\x1b" not in shown and "\x07" not in shown
