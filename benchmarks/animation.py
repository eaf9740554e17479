"""Films simulated tasks: MUJOCO_GL=osmesa ./run exec python -m benchmarks.animation"""

import os
from pathlib import Path

import mujoco
import rclpy
from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

from benchmarks.referee import Referee, start
from fusion_nodes.body import overlay
from fusion_nodes.body.world import JOINTS, World
from fusion_nodes.events import seconds
from fusion_nodes.inputs.transform import xyz
from fusion_nodes.ros.runtime import message_type
from fusion_nodes.view.text import deed_of

OUTPUT = Path(__file__).parent.parent / "docs" / "robot.gif"
SIZE, TASKS = (640, 380), 2
TOPICS = {
    "joint_states": "sensor_msgs/JointState",
    "cues/gaze": "fusion_msgs/Ray",
    "cues/pointing": "fusion_msgs/Ray",
    "intent/posterior": "fusion_msgs/Posterior",
    "intent/decision": "fusion_msgs/Decision",
    "sim/truth": "fusion_msgs/Decision",
    "sim/world": "fusion_msgs/Scene",
}


def recorded():
    """The last message on each topic, each time that the world is published."""
    rclpy.init()
    node, last, moments = rclpy.create_node("film", namespace=f"/film_{os.getpid()}"), {}, []

    def keep(topic):
        def heard(message):
            last[topic] = message
            moments.extend([dict(last)] * (topic == "sim/world" and "sim/truth" in last))

        return heard

    for topic, kind in TOPICS.items():
        node.create_subscription(message_type(kind), topic, keep(topic), 100)
    referee = Referee(node)
    processes = [start(name, node.get_namespace()) for name in ("intent", "rps", "robot", "sim")]
    try:
        while len(referee.tasks) < TASKS:
            rclpy.spin_once(node, timeout_sec=0.1)
    finally:
        for each in processes:
            each.terminate()
    return moments


def drawn(moment, world, renderer, camera):
    now, posterior = seconds(moment["sim/world"].header.stamp), moment["intent/posterior"]
    for each in moment["sim/world"].objects[1:]:
        turn = each.orientation
        world.data.joint(each.id).qpos = (*xyz(each.position), turn.w, *xyz(turn))
    world.pose(JOINTS, moment["joint_states"].position)
    rays = {name: moment.get(f"cues/{name}") for name in ("gaze", "pointing")}
    rays = {
        name: (xyz(ray.origin), xyz(ray.direction))
        for name, ray in rays.items()
        if ray and now - seconds(ray.header.stamp) < 0.2
    }
    chances = (each * (1 - posterior.unknown) for each in posterior.probabilities)
    renderer.update_scene(world.data, camera)
    overlay.draw(renderer.scene, world, rays, dict(zip(posterior.ids, chances, strict=True)))
    return captioned(
        Image.fromarray(renderer.render()), moment["sim/truth"], moment.get("intent/decision")
    )


def captioned(image, said, decision):
    pen, font = ImageDraw.Draw(image), ImageFont.truetype(font_manager.findfont("DejaVu Sans"), 16)
    pen.text((SIZE[0] - 12, 10), f'"{said.transcript}"', "#223", font, "ra")
    if decision and seconds(decision.header.stamp) > seconds(said.header.stamp):
        is_commit = decision.kind == decision.COMMIT
        words = "STOP" if decision.kind == decision.STOP else decision.reason
        words = f"COMMIT {deed_of(decision)} ({decision.confidence:.2f})" if is_commit else words
        pen.text((SIZE[0] - 12, 34), words, "#172" if is_commit else "#b21", font, "ra")
    key = "Simulated\nblue: gaze\npink: pointing\nviolet: belief"
    pen.text((10, 10), key, "#334", font.font_variant(size=12))
    return image


if __name__ == "__main__":
    moments, world, camera = recorded(), World(0), mujoco.MjvCamera()
    overlay.aim(camera)
    with mujoco.Renderer(world.model, SIZE[1], SIZE[0]) as renderer:
        frames = [drawn(each, world, renderer, camera) for each in moments]
    sheet = Image.new("RGB", (SIZE[0], SIZE[1] * len(frames[::12])))
    for at, frame in enumerate(frames[::12]):
        sheet.paste(frame, (0, at * SIZE[1]))
    palette = sheet.quantize(96, Image.Quantize.FASTOCTREE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
    first.save(OUTPUT, save_all=True, append_images=rest, duration=100, loop=0, optimize=True)
