"""What each part of a mission does, how one is read and checked, and the kit's own. It uses `combat` and below."""
