# A Luxonis OAK camera under depthai-ros:  ros2 launch depthai_ros_driver camera.launch.py
/**/intent:
  ros__parameters:
    format_version: 2
    sources: [objects, speech, gaze, pointing]
    # The driver's TF has this frame. On a robot, give it parent_frame:=base_link, and name odom here.
    # frame: oak-d-base-frame

    objects:
      type: vision_msgs/Detection3DArray
      topic: /oak/nn/spatial_detections
      # The driver sends class numbers and no names. Its default network, MobileNet, knows 20
      # classes, and a bottle is the only one that fits on a table. For cups and bowls, set its
      # nn.i_nn_config_path to depthai_ros_driver/yolo, and write coco here.
      classes: [voc]
      reach: 0.4  # m; stereo depth jitters
