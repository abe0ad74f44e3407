"""The parts of a desk that Flames of War's missions share."""
