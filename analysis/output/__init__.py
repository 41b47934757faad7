"""Answers as terminal text, spreadsheets, pictures and pages."""
