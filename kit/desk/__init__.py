"""The widgets that a game is played on."""
