"""Mortem et Gloriam terrain on screen."""
