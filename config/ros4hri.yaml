# A robot that follows ROS4HRI (REP 155). People are found as they come and go, and each gets a
# belief of their own. <face>, <body> and <voice> stand for every tracked id.
/**/intent:
  ros__parameters:
    format_version: 2
    sources: [speech, gaze, pointing]
    frame: camera_link  # on a robot that moves its camera, use base_link or odom

    # With no detector, the one hypothesis is the robot, at its camera: `confidence` says whether a
    # person is attending to it. For objects, delete these two lines and add a scene source.
    hypotheses: [robot]
    positions: ["robot: 0 0 0"]

    # Uncomment to publish decisions for a ROS4HRI mission controller.
    # hri_intents: /intents

    speech:
      type: hri_msgs/LiveSpeech
      topic: /humans/voices/<voice>/speech
      stamp: end  # as their Vosk node stamps it

    gaze:
      type: tf
      frame: gaze_<face>
      axis: z
      kappa: 30.0  # usually just head pose, so broad
      cone: 0.45
      max_age: 2.0  # s; face trackers can trail the clock by a second

    pointing:
      type: tf
      frame: r_elbow_<body>
      through: r_wrist_<body>
      reliability: 0.7  # an arm is tracked even while it points at nothing
      answers: false  # for the same reason
