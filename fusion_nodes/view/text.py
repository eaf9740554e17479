"""Users' text, made safe for a terminal."""


def printable(text: str) -> str:
    """A transcript or an id must not be able to move the cursor or start a new line."""
    return text if text.isprintable() else "".join(c if c.isprintable() else "?" for c in text)
