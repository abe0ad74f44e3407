"""Flames of War on screen. Nothing else here uses it."""
