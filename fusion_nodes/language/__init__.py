"""Reading what people say, and matching it to the things in a scene."""
