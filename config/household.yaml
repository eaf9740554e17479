# A robot around a home that can do every built-in action. List only those that yours can do:
# a request for any other is refused aloud.
/**/intent:
  ros__parameters:
    format_version: 2
    actions: [bring, pick_up, point_at, put, release, go_to, find, follow, inspect, open, close,
              turn_on, turn_off]
    # Rooms that no detector reports, in the frame of the fusion:
    # places: ["kitchen: 4.0 1.5 0", "bedroom: -2.0 3.0 0"]
