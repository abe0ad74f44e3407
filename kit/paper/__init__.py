"""What leaves the screen: sheets to print, and the battle report."""
