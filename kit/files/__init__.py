"""Reading and writing what players keep."""
