"""The game's words, printed tables and house rules. It uses nothing else here."""
