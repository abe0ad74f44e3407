"""How a battle looks, as scenes. It reads the rules, and no rule reads it."""
