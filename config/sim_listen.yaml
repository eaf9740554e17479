# A real person speaks to the simulated table, so the simulated one stays away.
/**/sim:
  ros__parameters:
    person: false
