"""The messages of yolo_ros."""

from typing import Any

from fusion_nodes.events import SceneObject
from fusion_nodes.inputs.detections import DetectionsInput, ImageSource
from fusion_nodes.inputs.tracker import Sighting
from fusion_nodes.inputs.transform import xyz


class YoloInput(DetectionsInput):
    name, group = "yolo_msgs/DetectionArray", ImageSource
    if_absent = "yolo_ros gives 3D boxes, on detections_3d, only when launched with use_3d:=True."

    def sight(self, detection: Any, frame: str, now: float) -> Sighting:
        thing = SceneObject(detection.id, {detection.class_name: detection.score})
        solid, box = detection.bbox3d, detection.bbox
        pixels = box.center.position.x, box.center.position.y, (box.size.x + box.size.y) / 2
        if solid.frame_id:  # not the header's frame, which is the image's
            centre = xyz(solid.center.position)
            return Sighting(self.in_space(thing, centre, solid.size, solid.frame_id), pixels)
        return Sighting(self.in_image(thing, pixels, frame, now), pixels)
