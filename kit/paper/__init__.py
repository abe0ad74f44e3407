"""What leaves the screen: sheets to print, the battle report and links. It may use `kit.draw` and `kit.files`."""
