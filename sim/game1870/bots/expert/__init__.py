"""The `expert` bot, which plays the move that leads to the state that its network likes best."""
