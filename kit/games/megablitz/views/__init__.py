"""What each viewer knows, as a state, as tables and as a picture. It reads `turn`, and no rule reads it."""
