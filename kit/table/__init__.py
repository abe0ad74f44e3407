"""The physical table: units, pieces, their geometry and the designing of a table. It may use `kit.play`."""
