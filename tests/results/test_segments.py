import pickle

from segue.results.edits import Edits


def test_titles_and_summaries_count_in_equality(talk):
    result = talk.recut(count=2)
    assert result == result._with_titles(result.titles) == pickle.loads(pickle.dumps(result))
    for other in (result._with_titles(["Mine", None]), result._with_summaries(["About it.", None])):
        assert other != result
        assert other[0] != result[0]


def test_a_recut_keeps_only_what_is_still_true(talk):
    result = talk._with_boundaries([5, 20])._with_titles(["A", "B", "C"])._with_summaries(["a", "b", "c"])
    result = result._with_edits(Edits(frozenset([5, 20]), frozenset([9, 30]), frozenset([0, 20])))
    recut = result._with_boundaries([5, 30])
    assert [segment.summary for segment in recut] == ["a", None, None]
    assert recut._labels.given_titles == {0: "A"}
    assert recut._edits == Edits(frozenset([5]), frozenset([9]), frozenset([0]))
    assert result._with_titles(["New", "B", "C"])._edits.renamed == {20}
