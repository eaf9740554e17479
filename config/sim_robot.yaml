# The simulated arm does what is asked, and RPS turns its head. It goes with sim_head.yaml.
/**/intent:
  ros__parameters:
    format_version: 2
    actions: [bring, pick_up, point_at, put, release]
    perform: perform
/**/rps:
  ros__parameters:
    rate: 50.0
    trajectory:
      joints: ["head_pan: pan", "head_tilt: tilt"]
/**/sim:
  ros__parameters:
    robot: true
    speech_delay: 0.5
