"""A raid and a siege as games, with their examples. Each is a mission and a list of actions on the one engine."""
