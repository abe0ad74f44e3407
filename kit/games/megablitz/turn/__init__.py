"""The actions and rules of each phase, and the sequence that runs them. It uses `state` and `map`."""
