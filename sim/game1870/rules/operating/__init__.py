"""A corporation's turn in an operating round."""
