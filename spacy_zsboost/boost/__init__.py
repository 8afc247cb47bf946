"""Keywords, voters and the vote: plain functions over labels and scores."""
