"""Chart the Unknown on screen."""
