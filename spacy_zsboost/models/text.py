import re

_SURROGATE = re.compile("[\ud800-\udfff]")


def without_surrogates(text: str) -> str:
    """A lone surrogate crashes every tokenizer. U+FFFD in its place keeps the offsets."""
    return _SURROGATE.sub("\ufffd", text)
