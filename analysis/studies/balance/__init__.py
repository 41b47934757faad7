"""`balance`: the edge and the fair price of each private or share."""
