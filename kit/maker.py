"""The parts that a new game is made from. examples/minefield.py is a whole game that uses them."""

from kit.desk.desk import Desk, MaplessDesk
from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.draw.marks import Layer, Mark, Role
from kit.draw.scene import Pictured, Scene
from kit.draw.terrain import table_scene
from kit.paper.papers import Marker, Papers, Section
from kit.play.actions import Action
from kit.play.checked import Point, checked
from kit.play.dice import Dice, Die, at_least
from kit.play.game import Game
from kit.play.house_rules import Rules, assumed, printed, published
from kit.play.names import choose
from kit.play.objections import impossible

__all__ = [
    "Action", "Desk", "Dice", "Die", "Form", "Game", "Gesture", "Layer", "MaplessDesk", "Mark", "Marker", "Papers",
    "Pictured", "Point", "Role", "Rules", "Scene", "Section", "assumed", "at_least", "checked", "choose", "impossible",
    "printed", "published", "table_scene",
]  # fmt: skip
