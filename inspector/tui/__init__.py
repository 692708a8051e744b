"""The terminal UI. No other layer imports Textual."""
