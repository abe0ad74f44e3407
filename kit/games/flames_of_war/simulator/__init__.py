"""Many whole games played by the automatic players, and the questions that those answer."""
