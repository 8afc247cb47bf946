"""Zero-shot entities for spaCy. The components register through entry points."""
