"""The map's inks, each for a light and a dark theme.

The sides and the alert take Okabe and Ito's hues, which colour-blind players can tell apart.
Terrain is told apart by its texture, so nothing depends on colour alone.
"""

PALETTE = {
    "paper": ("#fffdf7", "#1d1c19"),
    "ink": ("#33302a", "#e9e4d6"),
    "pencil": ("#7c7462", "#a39b88"),
    "table": ("#f1e7cd", "#3a362c"),
    "grid": ("#dfd2b0", "#4a4537"),
    "sand": ("#ead49c", "#5c5032"),
    "ochre": ("#dcbf8c", "#66532f"),
    "earth": ("#8a6234", "#d1a870"),
    "stone": ("#d3cdc0", "#55524b"),
    "slate": ("#5f5a52", "#bdb7aa"),
    "salt": ("#f8f6ef", "#6c6a62"),
    "grass": ("#cfdcab", "#414f31"),
    "leaf": ("#4d7340", "#a3c78c"),
    "water": ("#aed3e3", "#2c5568"),
    "deep": ("#37799b", "#86c0dc"),
    "blue": ("#0072b2", "#56b4e9"),
    "red": ("#c24e00", "#f08a3c"),
    "green": ("#008a64", "#3fcfa3"),
    "amber": ("#e69f00", "#f0c94a"),
    "violet": ("#a8508a", "#e0a0c8"),
    "yellow": ("#f0e442", "#e8dc50"),
    "pink": ("#f7b6d2", "#f2a3c6"),
    "alert": ("#d0182b", "#ff6b74"),
    "night": ("#6f8fe8", "#0a1340"),
}

LIGHT = {name: light for name, (light, _) in PALETTE.items()}

# On paper the ground takes little ink, and the two sides differ in shade as well as hue, for a printer with only black.
PRINTED = LIGHT | {
    "paper": "#ffffff",
    "ink": "#1d1b17",
    "pencil": "#665f50",
    "table": "#fcf9f0",
    "grid": "#e4dcc6",
    "blue": "#004a80",
    "red": "#dd6f1c",
    "night": "#bcc8f0",
}
