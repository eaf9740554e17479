# RPS turns the simulated robot's head to what the simulated person looks or points at. The model
# knows only that tabletop, so it is used by default only with sim:=true. To rebuild it:
#   fusion rps generate head -o head.csv --sequences 30
#   fusion rps train head.csv -o config/sim_head.onnx --set latent=8 --set hidden=32 --set gru=32 \
#     --set mirror=false --set mapper_rate=0.003
/**/rps:
  ros__parameters:
    format_version: 2
    model: sim_head.onnx
    gaze: {type: fusion_msgs/Ray, topic: cues/gaze, frame: base_link}
    pointing: {type: fusion_msgs/Ray, topic: cues/pointing, frame: base_link}

    # A control of no declared kind might be a velocity, so it is zeroed while not valid. To hold it:
    # control: {pan: {kind: position}, tilt: {kind: position}}

    # For a real head under ros2_control, name its joints, then call rps/enable. Its
    # joint_trajectory_controller needs interpolate_from_desired_state: true and, if it has more
    # joints than these, allow_partial_joints_goal: true.
    # trajectory:
    #   joints: ["head_pan_joint: pan", "head_tilt_joint: tilt"]
    #   topic: head_controller/joint_trajectory

    # For a base under diff_drive_controller, which listens under its own name:
    # twist: {axes: ["angular_z: pan"], topic: diff_drive_controller/cmd_vel}
