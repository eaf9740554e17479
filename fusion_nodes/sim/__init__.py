"""A seeded tabletop with a simulated person."""

SIMULATED = "simulated"  # starts the name of every simulated group, person and extractor
