"""Networks, and the way text gets into them."""
