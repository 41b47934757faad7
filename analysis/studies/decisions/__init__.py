"""`review --decisions`: what each decision of a game cost."""
