"""Bots that learn: the network, its model file, self-play and training. No title is named here."""
