"""The Flames of War table designer on screen."""
