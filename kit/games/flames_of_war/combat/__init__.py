"""The one Shoot, the one Assault, and breaking down a door. It uses `movement`."""
