"""Arguments and messages of the `zsboost` command."""
