"""The one state of a battle, its mission, and what follows from them: sight, cover and harm. It uses `terrain`."""
