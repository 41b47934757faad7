"""`openings`: lines of opening play, compared."""
