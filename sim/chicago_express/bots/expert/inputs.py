"""The size and scale of what the network is shown."""

INPUTS_VERSION = 3  # raised with any change to the view, which old models would misread
RAILWAY_INPUTS, SEAT_INPUTS = 56, 20
UNIT = 20  # dollars
