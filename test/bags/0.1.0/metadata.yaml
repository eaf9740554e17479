rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration:
    nanoseconds: 11666666667
  files:
  - duration:
      nanoseconds: 11666666667
    message_count: 52
    path: 0.1.0.mcap
    starting_time:
      nanoseconds_since_epoch: 1000000000000
  message_count: 52
  relative_file_paths:
  - 0.1.0.mcap
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 1000000000000
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 36
    topic_metadata:
      name: /cues/gaze
      offered_qos_profiles: ''
      serialization_format: cdr
      type: fusion_msgs/msg/Ray
      type_description_hash: 
        RIHS01_3053b7bfee506f69b5867eea3b5ee2c0820f68743c68fd869eb81695d388745b
  - message_count: 12
    topic_metadata:
      name: /cues/objects
      offered_qos_profiles: ''
      serialization_format: cdr
      type: fusion_msgs/msg/Scene
      type_description_hash: 
        RIHS01_6637e9f23bdc45de0773eea75abde5b7d7d3198b658caeac2ade589426304fbb
  - message_count: 2
    topic_metadata:
      name: /sim/truth
      offered_qos_profiles: ''
      serialization_format: cdr
      type: fusion_msgs/msg/Decision
      type_description_hash: 
        RIHS01_8606915ac7e538a7123513becf011e1861ef1d2fe08d467f6764a9d6825e9b21
  - message_count: 2
    topic_metadata:
      name: /cues/speech
      offered_qos_profiles: ''
      serialization_format: cdr
      type: fusion_msgs/msg/Speech
      type_description_hash: 
        RIHS01_eb4e7d3712f4563a2cf9c5f1d885b11201d65333fb0e9e2ae3db05f9fbd88f33
  version: 8
