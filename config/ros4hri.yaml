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
      # asr_vosk stamps a result 0.5 to 2 s after the words. Its partial results time them; without
      # any, `delay` is assumed. It is also deaf while /robot_speaking is true, so remap that topic
      # for it to an unused one, or nobody can say "stop" over the robot's voice.
      stamp: endpoint
      delay: 1.0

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
      # hri_body_detect marks its arm kinematics as incorrect, so this ray may hint but not decide.
      # With a better skeleton, try a reliability of 0.7 and a kappa of 200.
      reliability: 0.3
      kappa: 30.0
      answers: false  # an arm is tracked even while it points at nothing
