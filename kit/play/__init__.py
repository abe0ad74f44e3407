"""Dice, odds, objections, house rules and history: what every game is played with."""
