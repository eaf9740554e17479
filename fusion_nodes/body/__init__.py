"""A simulated arm and head at the table, with physics. Only the robot node imports this."""
