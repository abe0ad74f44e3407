"""The sequence of play, with each sub-step that stands by itself."""

from kit.play.names import Name


class Phase(Name):
    SET_UP = "set-up"
    REVEAL = "reveal orders"
    MOVEMENT = "movement"
    INTENTIONS = "state intentions"
    MISSIONS = "air missions"
    COUNTER_AIR = "counter air"
    AIR_COMBAT = "air combat"
    LANDINGS = "air landings"
    COMBAT = "combat"
    ENGINEERING = "engineering"
    CLOCK = "advance the clock"
    LOG = "consume log"
    POL = "consume pol"
    RESUPPLY = "resupply"
    SHORTAGES = "cut off and spent"
    MEDICAL = "medical recovery"
    REPAIR = "repairs"
    RECCE = "announce recce"
    COUNTER_RECCE = "counter-recce"
    FINDINGS = "resolve recce"
    DISCOVERED = "discovered orders"
    NEW_HQ = "replace lost hq"
    AIR_RETURN = "return to base"
    ORDERS = "place new orders"

    @property
    def caption(self) -> str:
        """As the sheet numbers it.

        >>> Phase.LOG.caption
        '8.1 Consume LOG'
        """
        words = [word.upper() if word in ("log", "pol", "hq") else word for word in self.capitalize().split()]
        return " ".join([SEQUENCE.get(self, ""), *words]).strip()

    @property
    def heading(self) -> str:
        """Its caption in the log, where the steps of a move or of a night go together."""
        return "8 Overnight" if self.overnight else (Phase.MOVEMENT if self is Phase.INTENTIONS else self).caption

    @property
    def overnight(self) -> bool:
        return SEQUENCE.get(self, "").startswith("8")

    @property
    def following(self) -> "Phase":
        """The next in the sequence. Set-up leads to the orders for turn 1."""
        turn = list(SEQUENCE)
        return turn[(turn.index(self) + 1) % len(turn)] if self in SEQUENCE else Phase.ORDERS


SEQUENCE = {
    Phase.REVEAL: "1",
    Phase.MOVEMENT: "2",
    Phase.INTENTIONS: "2",
    Phase.MISSIONS: "3.1",
    Phase.COUNTER_AIR: "3.2",
    Phase.AIR_COMBAT: "3.3",
    Phase.LANDINGS: "4",
    Phase.COMBAT: "5",  # each fight runs through 5.1 to 5.6
    Phase.ENGINEERING: "6",
    Phase.CLOCK: "7",
    Phase.LOG: "8.1",
    Phase.POL: "8.2",
    Phase.RESUPPLY: "8.3",
    Phase.SHORTAGES: "8.4",
    Phase.MEDICAL: "8.5",
    Phase.REPAIR: "8.6",
    Phase.RECCE: "9.1",
    Phase.COUNTER_RECCE: "9.2",
    Phase.FINDINGS: "9.3-9.5",
    Phase.DISCOVERED: "9.6",
    Phase.NEW_HQ: "10",
    Phase.AIR_RETURN: "11",
    Phase.ORDERS: "12",
}
