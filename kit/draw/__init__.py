"""Scenes, and the two renderers that draw them."""
