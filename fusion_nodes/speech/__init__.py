"""From audio to scored transcripts. No other node imports this."""
