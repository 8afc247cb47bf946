"""The votes of UDEBO (section 3.3), with rules for the cases that the paper leaves open."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..scorers.protocol import Bounds

MIN_SHARE = 0.3
# A span swallows a part of itself only with this many voters for each of the part's voters.
SWALLOW_RATIO = 0.5


@dataclass(frozen=True)
class Candidate:
    """A span, and what the voters would call it. Those who would abstain are left out."""

    bounds: Bounds
    choices: Mapping[int, tuple[str, float]]  # voter -> label, score
    scores: Mapping[str, float]  # label -> the score to report


@dataclass(frozen=True)
class Elected:
    bounds: Bounds
    label: str
    score: float
    votes: dict[str, int]


@dataclass(frozen=True)
class Rules:
    voters: int
    thresholds: Mapping[str, float]


def span_vote(candidates: Sequence[Candidate], rules: Rules) -> list[Elected]:
    """The winners, in order and without overlaps."""
    winners = [winner for cluster in _clusters(candidates) for winner in _vote_on(cluster, rules)]
    return sorted(winners, key=lambda winner: winner.bounds)


def vote_alone(candidate: Candidate, rules: Rules) -> Elected | None:
    """The vote on one span, as if no other overlapped it."""
    return _tally(candidate, [candidate], rules)


def majority_vote(pair: Candidate, rules: Rules) -> Elected | None:
    """The vote on a pair. Abstaining is a vote for "no relation", which wins a tie."""
    winner = vote_alone(pair, rules)
    against = rules.voters - len(pair.choices)
    return winner if winner and winner.votes[winner.label] > against else None


def own_spans(candidates: Sequence[Candidate], voter: int) -> list[Candidate]:
    """What one voter predicts: its best spans that do not overlap."""
    liked = [candidate for candidate in candidates if voter in candidate.choices]
    liked.sort(key=lambda candidate: (-candidate.choices[voter][1], candidate.bounds))
    taken: set[int] = set()
    return [candidate for candidate in liked if _claim(candidate.bounds, taken)]


def _clusters(candidates: Sequence[Candidate]) -> Iterator[list[Candidate]]:
    """Groups of overlapping spans, which keep the vote linear in the length of a document."""
    cluster: list[Candidate] = []
    reach = 0
    for candidate in sorted(candidates, key=lambda candidate: candidate.bounds):
        if cluster and candidate.bounds[0] >= reach:
            yield cluster
            cluster = []
        cluster.append(candidate)
        reach = max(reach, candidate.bounds[1])
    if cluster:
        yield cluster


def _vote_on(cluster: list[Candidate], rules: Rules) -> list[Elected]:
    if len(cluster) == 1:
        return list(filter(None, [vote_alone(cluster[0], rules)]))
    backers = defaultdict(list)
    for voter in range(rules.voters):
        for candidate in own_spans(cluster, voter):
            backers[candidate.bounds].append(voter)
    predicted = [
        Candidate(span.bounds, {v: span.choices[v] for v in backers[span.bounds]}, span.scores)
        for span in cluster
        if span.bounds in backers
    ]
    ranked = []
    for span in predicted:
        start, end = span.bounds
        parts = [part for part in predicted if start <= part.bounds[0] and part.bounds[1] <= end]
        is_stray = len(span.choices) < SWALLOW_RATIO * max(len(part.choices) for part in parts)
        if not is_stray and (elected := _tally(span, parts, rules)):
            # A span has all of its parts' votes, and on a tie it still comes before them.
            ranked.append((-elected.votes[elected.label], -len(parts), -elected.score, elected))
    ranked.sort(key=lambda entry: entry[:3])
    taken: set[int] = set()
    return [elected for *_, elected in ranked if _claim(elected.bounds, taken)]


def _tally(span: Candidate, parts: Sequence[Candidate], rules: Rules) -> Elected | None:
    ballots: dict[tuple[int, str], float] = {}
    for part in parts:
        for voter, (label, score) in part.choices.items():
            ballots[voter, label] = max(score, ballots.get((voter, label), 0.0))
    if len({voter for voter, _ in ballots}) < MIN_SHARE * rules.voters:
        return None
    votes = Counter(label for _, label in ballots)
    # Between labels with equal votes, the higher total is the higher mean.
    totals = {key: sum(s for (_, label), s in ballots.items() if label == key) for key in votes}
    ranking = sorted(votes, key=lambda key: (-votes[key], -totals[key], key.casefold(), key))
    label = ranking[0]
    if span.scores[label] < rules.thresholds[label]:
        return None
    return Elected(span.bounds, label, span.scores[label], {key: votes[key] for key in ranking})


def _claim(bounds: Bounds, taken: set[int]) -> bool:
    tokens = range(*bounds)
    if not taken.isdisjoint(tokens):
        return False
    taken.update(tokens)
    return True
