"""The network of `zsboost_rel_trainable`, in thinc, over any token-to-vector layer."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import (
    HashEmbed,
    Linear,
    Maxout,
    Model,
    Ragged,
    chain,
    concatenate,
    reduce_max,
    reduce_mean,
    zero_init,
)

ZONES = 3  # the head, the child, and from one to the other
LAYOUTS, LAYOUT_WIDTH = 3, 24


class Pairs(NamedTuple):
    docs: list[Doc]
    zones: list[tuple[int, int]]  # for each pair; among the tokens of all the Docs, end to end
    layouts: np.ndarray  # (pairs, LAYOUTS) hashes: of the labels, the distance and what is between


@registry.architectures("zsboost.RelationModel.v1")
def make_relation_model(tok2vec: Model, hidden_width: int = 128) -> Model:
    pool: Model = concatenate(reduce_mean(), reduce_max())
    layout: Model = concatenate(
        *(HashEmbed(LAYOUT_WIDTH, 500, column=i, seed=i) for i in range(LAYOUTS))
    )
    output = Linear(init_W=zero_init)
    classify: Model = chain(Maxout(hidden_width, normalize=True, dropout=0.0), output)
    layers = [tok2vec, pool, layout, classify]
    refs: dict[str, Model | None] = {"tok2vec": tok2vec, "output_layer": output}
    return Model("relations", _forward, init=_init, layers=layers, refs=refs, dims={"nO": None})


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    tok2vec, _, layout, classify = model.layers
    tok2vec.initialize(X=X)
    layout.initialize(X=model.ops.alloc((1, LAYOUTS), dtype="uint64"))
    width = 2 * ZONES * tok2vec.predict(X)[0].shape[1] + LAYOUTS * LAYOUT_WIDTH
    classify.initialize(X=model.ops.alloc2f(1, width), Y=model.ops.alloc2f(1, model.get_dim("nO")))


def _forward(model: Model, pairs: Pairs, is_train: bool) -> tuple[Any, Callable]:
    """Logits of (pairs, labels)."""
    ops: Any = model.ops
    tok2vec, pool, layout, classify = model.layers
    vectors, backprop_tokens = tok2vec(pairs.docs, is_train)
    if not pairs.zones:
        # A shared tok2vec is updated only once all its listeners have sent a gradient.
        zeros = [ops.xp.zeros_like(own) for own in vectors]
        return ops.alloc2f(0, model.get_dim("nO")), lambda _: backprop_tokens(zeros)
    tokens = ops.xp.concatenate([own for own in vectors if len(own)])
    rows = ops.asarray1i(np.concatenate([np.arange(*zone) for zone in pairs.zones]))
    lengths = ops.asarray1i([end - start for start, end in pairs.zones])
    pooled, backprop_pool = pool(Ragged(tokens[rows], lengths), is_train)
    words = pooled.reshape(len(pairs.layouts), -1)
    shapes, backprop_layout = layout(ops.asarray(pairs.layouts), is_train)
    logits, backprop_classify = classify(ops.xp.hstack([words, shapes]), is_train)

    def backprop(d_logits: Any) -> Any:
        d_words, d_shapes = ops.xp.hsplit(backprop_classify(d_logits), [words.shape[1]])
        backprop_layout(ops.as_contig(d_shapes))
        d_tokens = ops.xp.zeros_like(tokens)
        ops.scatter_add(d_tokens, rows, backprop_pool(d_words.reshape(pooled.shape)).dataXd)
        return backprop_tokens(ops.xp.split(d_tokens, np.cumsum(list(map(len, vectors)))[:-1]))

    return logits, backprop
