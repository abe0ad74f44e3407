"""What a table's surfaces do to movement, and the quickest routes over them. It knows of no battle."""
