"""Planning a raid: odds, routes, automatic players and simulation, all through the rules that play it."""
