"""A seeded tabletop with a simulated person."""
