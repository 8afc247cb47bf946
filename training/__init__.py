"""Builds the shipped heads. `project.yml` runs the steps in order."""
