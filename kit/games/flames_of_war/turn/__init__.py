"""The order of a turn, and what its Starting step rolls for. It uses `scenarios` and all below that."""
