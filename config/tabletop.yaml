# A tabletop with a detector, speech, gaze and pointing, all as fusion_msgs. Every value here is the
# default: copy the file and change what differs. docs/parameters.md lists the rest.
/**/intent:
  ros__parameters:
    format_version: 2
    rule: bayes  # or dempster_shafer, or quantum
    sources: [objects, speech, gaze, pointing]
    frame: ""  # the scene's own; with a moving camera, name a fixed one such as odom

    # Labels are understood already. Add your own words for them as ["cup: beaker, tumbler"].
    synonyms: [""]

    commit:
      threshold: 0.8  # higher asks more often, and errs less
    request:
      wait: 1.0  # s for late cues and further words; lower decides sooner
    clarify:
      timeout: 10.0  # s until an unanswered question lapses

    objects:
      type: fusion_msgs/Scene
      topic: cues/objects
      max_age: 5.0  # s; raise it for a scene that is published only when it changes

    speech:
      type: fusion_msgs/Speech
      topic: cues/speech
      scale: probability  # log for Vosk, cost for Kaldi, rank if the scores mean nothing
      gap: 0.6  # s; closer segments are one request
      activity: cues/speech/activity  # true while anyone speaks; it makes decisions quicker

    gaze:
      type: fusion_msgs/Ray
      topic: cues/gaze
      kappa: 400.0  # a median error of 6 degrees; about 30 suits head pose
      cone: 0.26  # rad; farther than this from every object is on nothing
      reliability: 0.9

    pointing:
      type: fusion_msgs/Ray
      topic: cues/pointing
      kappa: 200.0
      cone: 0.35
      reliability: 0.95
