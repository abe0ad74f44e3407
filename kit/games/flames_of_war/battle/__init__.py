"""The one state of a battle, and the mission that it is fought under. It uses `terrain` and `forces`."""
