"""Load pretrained models from the hub or from a folder."""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import torch
import transformers
from transformers.utils import logging

from ..errors import ZsboostError

Loaded = TypeVar("Loaded")


def load_tokenizer(name: str) -> Any:
    # split_special_tokens keeps a literal "<mask>" in a user's text as text.
    return load_pretrained(_whole_tokenizer, name, split_special_tokens=True)


def _whole_tokenizer(name: str, **settings: Any) -> Any:
    """Given a model's config without its vocabulary, transformers makes an empty tokenizer."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, **settings)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise OSError("its tokenizer files are missing")
    return tokenizer


def load_config(name: str) -> Any:
    return load_pretrained(transformers.AutoConfig.from_pretrained, name)


def load_model(auto_class: Any, name: str, **settings: Any) -> Any:
    model = load_pretrained(auto_class.from_pretrained, name, dtype=torch.float32, **settings)
    return model.eval().requires_grad_(False)


def fingerprint(model: torch.nn.Module, layers: int = 1000) -> str:
    """A hash of a sample of each weight tensor, which any fine-tuning changes."""
    digest = hashlib.sha256()
    for name, weights in sorted(model.named_parameters()):
        layer = re.match(r"encoder\.layer\.(\d+)", name)
        if not name.startswith("pooler.") and (not layer or int(layer[1]) < layers):
            digest.update(weights.detach().flatten()[:1024].cpu().numpy().tobytes())
    return digest.hexdigest()


def load_pretrained(from_pretrained: Callable[..., Loaded], name: str, **settings: Any) -> Loaded:
    settings["trust_remote_code"] = False
    # A cached model needs no network, so it starts quickly and works offline.
    with suppress(Exception), quiet(progress_bars=False):
        return from_pretrained(name, local_files_only=True, **settings)
    try:
        with quiet(progress_bars=True):
            return from_pretrained(name, **settings)
    except Exception as error:
        reason = str(error).strip().partition("\n")[0]
        raise ZsboostError(
            f"Cannot load the model '{name}' ({reason}). To work without the hub, run "
            f"`hf download {name} --local-dir FOLDER` where the hub can be reached, and give "
            "that folder in place of the name: in the settings, or with an option such as "
            "--encoder, --embedder or --nli-model on the command line."
        ) from error


@contextmanager
def quiet(progress_bars: bool) -> Iterator[None]:
    """Hide the report on unused weights: the upper layers are left out on purpose."""
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    if not progress_bars:
        logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
