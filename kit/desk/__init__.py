"""The widgets that a game is played on. It may use every other shared package, and no game."""
