"""The messages of yolo_ros."""

from typing import Any

from fusion_nodes.inputs.detections import DetectionsInput, ImageSource
from fusion_nodes.inputs.tracker import Sighting


class YoloInput(DetectionsInput):
    name, group = "yolo_msgs/DetectionArray", ImageSource

    def sight(self, detection: Any, frame: str, now: float) -> Sighting:
        labels, solid, box = (
            {detection.class_name: detection.score},
            detection.bbox3d,
            detection.bbox,
        )
        if solid.frame_id:  # not the header's frame, which is the image's
            return self.in_space(
                detection.id, labels, solid.center.position, solid.size, solid.frame_id
            )
        pixels = box.center.position.x, box.center.position.y, (box.size.x + box.size.y) / 2
        return self.in_image(detection.id, labels, pixels, frame, now)
