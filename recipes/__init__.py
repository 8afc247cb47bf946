"""Prodigy recipes, installed as `spacy_zsboost.recipes`."""
