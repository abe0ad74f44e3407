"""The order of a turn, and what its Starting step rolls for. It uses `missions` and all below that."""
