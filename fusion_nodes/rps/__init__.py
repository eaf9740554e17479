"""Recursive Polymodal Synthesis: from sensor streams to safe control outputs."""
