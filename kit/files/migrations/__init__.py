"""Each earlier format of save, brought up to the next by a pure function of its JSON."""

from kit.files.migrations import format_1

UPGRADES = {1: format_1.upgraded}
