"""The spaCy components. Every spaCy program imports these, so they load nothing heavy."""
