"""Setting type, tables and maps on pages, and rendering them. It may use `kit.paper.papers` and `kit.draw`."""
