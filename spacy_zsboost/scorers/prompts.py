"""The clozes that ask a masked language model what a mention is."""

from typing import Any

TEMPLATES = ("{mention} is a {mask}.", "{mention} and any other {mask}.", "the {mask} {mention}.")


def cloze_ids(template: str, mention: str, tokenizer: Any) -> list[int]:
    """The mask goes in as an id, so nothing in the mention can be taken for it."""
    before, after = (part.replace("{mention}", mention) for part in template.split("{mask}"))
    encoded = tokenizer([f" {before}".rstrip(), after], add_special_tokens=False)["input_ids"]
    return [*encoded[0], tokenizer.mask_token_id, *encoded[1]]
