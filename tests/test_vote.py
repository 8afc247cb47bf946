from collections import defaultdict
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from spacy_zsboost.boost.vote import Candidate, Rules, majority_vote, own_spans, span_vote


def span(start, end, scores=None, **voters_by_label):
    scores = dict.fromkeys("AB", 0.5) | (scores or {})
    choices = {
        v: (label, scores[label]) for label, voters in voters_by_label.items() for v in voters
    }
    return Candidate((start, end), choices, scores)


def rules(voters):
    return Rules(voters, defaultdict(lambda: 0.25))


def winners(*spans):
    return [(*winner.bounds, winner.label) for winner in span_vote(spans, rules(10))]


def test_london_bridge_from_the_paper():
    scores = {"Facility": 0.5, "Location": 0.9}
    (winner,) = span_vote(
        [
            span(0, 2, scores, Facility=range(4)),
            span(0, 1, scores, Location=range(4, 8)),
            span(1, 2, scores, Facility=range(8, 10)),
        ],
        rules(10),
    )
    assert (winner.bounds, winner.label) == ((0, 2), "Facility")
    assert winner.votes == {"Facility": 6, "Location": 4}


def test_a_voter_who_predicts_two_parts_gives_the_whole_one_vote():
    spans = [span(0, 2, A=range(6)), span(0, 1, A=range(6, 10)), span(1, 2, A=range(6, 10))]
    assert [winner.votes for winner in span_vote(spans, rules(10))] == [{"A": 10}]


def test_a_stray_long_span_does_not_swallow_an_agreed_short_one():
    assert winners(span(0, 5, A=[0]), span(1, 2, A=range(1, 10))) == [(1, 2, "A")]


def test_a_long_span_under_the_threshold_leaves_its_part_standing():
    assert winners(span(0, 3, {"A": 0.1}, A=range(5)), span(0, 1, A=range(5, 10))) == [(0, 1, "A")]


def test_a_span_needs_a_share_of_the_voters():
    assert winners(span(0, 1, A=range(2))) == []
    assert winners(span(0, 1, A=range(3), B=range(3, 5))) == [(0, 1, "A")]


def test_ties_go_to_the_score_and_then_to_the_name():
    assert winners(span(0, 1, {"B": 0.6}, A=range(5), B=range(5, 10))) == [(0, 1, "B")]
    assert winners(span(0, 1, B=range(5), A=range(5, 10))) == [(0, 1, "A")]


def test_a_partial_overlap_goes_whole_to_the_stronger_span():
    assert winners(span(0, 2, A=range(5)), span(1, 3, {"B": 0.7}, B=range(5, 10))) == [(1, 3, "B")]


def test_adjacent_entities_stay_apart():
    assert winners(span(0, 1, A=range(10)), span(1, 2, A=range(10))) == [(0, 1, "A"), (1, 2, "A")]


def test_no_relation_is_a_vote_and_wins_a_tie():
    assert majority_vote(span(0, 1, A=range(5), B=[5]), rules(10)).label == "A"
    assert majority_vote(span(0, 1, A=range(4), B=[4, 5]), rules(10)) is None


@given(
    st.dictionaries(
        st.tuples(st.integers(0, 8), st.integers(1, 4)),
        st.dictionaries(st.integers(0, 3), st.tuples(st.sampled_from("AB"), st.floats(0, 1))),
    )
)
def test_winners_were_predicted_never_overlap_and_ignore_order(drawn):
    spans = [
        Candidate((start, start + length), choices, {"A": 0.5, "B": 0.5})
        for (start, length), choices in drawn.items()
    ]
    result = span_vote(spans, rules(4))
    predicted = {own.bounds for voter in range(4) for own in own_spans(spans, voter)}
    assert result == span_vote(spans[::-1], rules(4))
    assert all(a.bounds[1] <= b.bounds[0] for a, b in pairwise(result))
    assert all(w.bounds in predicted and max(w.votes.values()) <= 4 for w in result)
