"""Zero-shot annotation for spaCy. The components register through entry points."""
