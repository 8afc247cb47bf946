"""Turn the public sources, which project.yml lists as assets, into the training sets."""
