"""Learning settings from trials, and comparing rules. Nodes never import this."""
