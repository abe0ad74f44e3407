"""The physical table: units, pieces and their geometry."""
