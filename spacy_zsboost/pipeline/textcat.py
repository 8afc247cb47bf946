"""The `zsboost_textcat` component."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from spacy.language import Language
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example

from ..boost.categories import category_scores
from .base import COMMON_CONFIG, ZeroShotPipe

Doc.set_extension("zs_cats", default=None, force=True)


@Language.factory(
    "zsboost_textcat",
    assigns=["doc.cats", "doc._.zs_cats"],
    default_config={**COMMON_CONFIG, "multi_label": None},
    default_score_weights={"cats_score": 1.0, "cats_macro_f": None, "cats_f_per_type": None},
)
def make_textcat(
    nlp: Language,
    name: str,
    labels: Any,
    scorer: Any,
    voters: int,
    mode: str,
    nli_model: str,
    labels_saved: bool,
    multi_label: bool | None,
) -> "ZeroShotCategories":
    textcat = ZeroShotCategories(nlp, name, labels, scorer, voters, mode, nli_model, labels_saved)
    textcat.multi_label_setting = multi_label
    return textcat


class ZeroShotCategories(ZeroShotPipe):
    task = "categories"
    multi_label_setting: bool | None

    @property
    def multi_label(self) -> bool:
        """A lone category can only be a yes or a no."""
        if len(self.definitions) == 1:
            return True
        setting = self.multi_label_setting
        return self.stored.multi_label if setting is None else setting

    @property
    def forced(self) -> bool:
        return not self.multi_label

    def predict(self, docs: Sequence[Doc]) -> list[dict[str, float]]:
        scores = category_scores(self.election, docs, self.multi_label)
        return [{key: own[key] for key in self.definitions} for own in scores]

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[dict[str, float]]) -> None:
        for doc, cats in zip(docs, predictions, strict=True):
            doc.cats.update(cats)
            others = [key for key in doc._.zs_cats or () if key not in cats]
            doc._.zs_cats = [*others, *self.chosen(cats)]

    def chosen(self, cats: Mapping[str, float]) -> list[str]:
        """The labels that these scores select."""
        passing = [key for key in self.labels if cats[key] >= self._threshold(key) and cats[key]]
        if self.multi_label or not passing:
            return passing
        best = max(self.election.keys, key=cats.__getitem__)
        return [best] if best in passing else []

    def _threshold(self, key: str) -> float:
        """A single-label choice is forced, unless the user asks for a least score."""
        if self.multi_label:
            return self.election.rules.thresholds[key]
        return self.definitions[key].threshold or 0.0

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return Scorer.score_cats(examples, "cats", labels=self.labels, multi_label=self.multi_label)
