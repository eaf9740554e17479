"""The intent engine: stamped events and the time go in, posteriors and decisions come out."""
