"""fusion monitor: a running intent node, in the terminal."""

from argparse import Namespace
from time import monotonic

from fusion_nodes.ros.executables import require_ros


def run(options: Namespace) -> None:
    require_ros()
    from fusion_nodes.ros.runtime import checked_namespace, ros
    from fusion_nodes.ros.viewer import watch

    end, namespace = monotonic() + options.duration, checked_namespace(options.namespace)
    with ros([]):
        model = watch(namespace, f"{namespace}/intent. Ctrl-C ends it.", lambda: monotonic() < end)
    if model.knows_truth:
        print(f"\n{model.score}")
