"""From format 1 to format 2."""

from typing import Any


def upgraded(save: dict[str, Any]) -> dict[str, Any]:
    """Format 1 kept no changes, and only the rules can tell them, so the save is marked to be replayed."""
    return save if save.get("kind") == "table" else save | {"replay": True}
