"""Rows of a corpus: reading them, and converting between rows and Docs."""
