"""Sight between teams, cover, the one Shoot and the one Assault. It uses `movement`."""
