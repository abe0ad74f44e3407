"""The umpire's desk, each side's view of it, and the designer. Nothing else here uses it."""
