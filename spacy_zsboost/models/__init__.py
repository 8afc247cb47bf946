"""Networks, and the way text gets into them. Importing a module from here imports torch."""
