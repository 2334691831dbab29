"""The public pages of events: the draw, the players' phones, the room's screen and the honours."""
