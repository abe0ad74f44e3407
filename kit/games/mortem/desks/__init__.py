"""Mortem et Gloriam terrain on screen. Nothing else here uses it."""
