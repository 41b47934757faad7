"""The stock market and the stock round."""
