"""The umpire's desk, and each side's view of it."""
