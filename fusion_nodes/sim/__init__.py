"""A seeded tabletop with a simulated person."""

SIMULATED = "simulated"  # starts the name of every simulated group, person and extractor

# The parameter files that join each optional node to the simulation.
CONFIGS = {
    "rps": "sim_head.yaml",
    "identity": "sim_identity.yaml",
    "speech": "sim_listen.yaml",
    "robot": "sim_robot.yaml",
}
