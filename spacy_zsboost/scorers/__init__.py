"""Ways to score mentions against labels. Each loads its models on first use."""
