"""The size and scale of what the network is shown."""

INPUTS_VERSION = 2  # raised with any change to the view, which old models would misread
RAILWAY_INPUTS, SEAT_INPUTS = 88, 40
UNIT = 1000  # dollars
