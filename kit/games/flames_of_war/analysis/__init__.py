"""Exact odds, the best route and a game's luck, all worked out through the rules that play it."""
