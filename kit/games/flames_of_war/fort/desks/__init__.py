"""The Desert Fort on screen."""
