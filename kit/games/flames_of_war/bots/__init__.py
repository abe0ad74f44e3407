"""The automatic players, which choose among the same actions that people play."""
