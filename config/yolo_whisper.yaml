# yolo_ros, whisper_ros and a head pose estimator, on a robot that moves its camera.
# Neither publishes these topics by default:
#   ros2 launch yolo_bringup yolo.launch.py use_3d:=True
#   ros2 launch whisper_bringup whisper.launch.py stream:=True silero_vad_params_file:=FILE
# where FILE is a copy of its silero_vad.yaml with `enabled: true`.
/**/intent:
  ros__parameters:
    format_version: 2
    sources: [objects, speech, head]
    frame: odom  # fixed, so that objects and rays stay put while the camera turns

    # COCO's class names are not always what people say.
    synonyms: ["cup: mug", "cell phone: mobile", "sports ball: football"]

    # Publish true here while the robot talks, or Whisper will transcribe its questions.
    robot_speaking: robot_speaking

    objects:
      type: yolo_msgs/DetectionArray
      topic: /yolo/detections_3d
      # With no depth camera, use /yolo/tracking, and place the boxes on the table:
      # camera_info: /camera/color/camera_info
      # plane: "0 0 1 0.8"

    speech:
      # It has no stamp and no speaker. The utterance is timed from its arrival and its length, and
      # joins the only person in view.
      type: whisper_msgs/Transcription
      topic: /whisper/transcription

    head:
      type: geometry_msgs/PoseStamped
      topic: /head_pose
      axis: x
      kappa: 60.0  # a median error of 15 degrees: the eyes do much of the turning
      cone: 0.45
      reliability: 0.85
