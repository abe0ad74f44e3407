"""The Day Cycle on screen."""
