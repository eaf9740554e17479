# The owner, a stranger and a photo of the owner take turns, and only the owner may command. The
# calibration knows only the simulated matchers. To rebuild it:
#   fusion identity generate pairs -o pairs.csv
#   fusion identity calibrate pairs.csv -o config/sim_calibration.json
/**/identity:
  ros__parameters:
    format_version: 2
    modalities: [face, voice]
    face: {type: fusion_msgs/Scores}
    voice: {type: fusion_msgs/Scores}
    calibration: sim_calibration.json
    simulated: true

/**/intent:
  ros__parameters:
    authorise:
      people: [owner]

/**/sim:
  ros__parameters:
    identity: true
