"""What a table does to movement and sight, with the fort as one kind of terrain. It knows of no battle."""
