import segue

COMPOST = "A compost heap needs green waste and brown waste in equal layers to rot well."
SLUGS = "Slugs and snails eat young lettuce leaves at night in the wet garden beds."
ASIDES = ["Yeah.", "Um, you know, I I forgot where we parked the car this morning, I mean.", "Compost?"]


def summaries(segmenter, sentences, boundaries):
    result = segmenter.split_sentences(sentences)._with_boundaries(boundaries)
    return [segment.summary for segment in segue.Titler(summaries=True).apply(result)]


def test_the_telling_sentence_is_chosen(segmenter):
    assert summaries(segmenter, [*ASIDES, COMPOST, *ASIDES, SLUGS, SLUGS], [4]) == [COMPOST, SLUGS]


def test_a_summary_is_one_or_two_of_its_segments_sentences(talk):
    for segment in segue.Titler(summaries=True).apply(talk):
        sentences = {" ".join(s.split()) for s in talk.document.sentences if s in segment.text}
        assert segment.summary in sentences | {f"{first} {second}" for first in sentences for second in sentences}


def test_an_endless_sentence_is_cut_short(segmenter):
    (summary,) = summaries(segmenter, ["slugs eat lettuce " * 500], [])
    assert summary.endswith("…")
    assert len(summary) <= 401


def test_given_summaries_stay(talk):
    result = segue.Titler(summaries=True).apply(talk.recut(count=2)._with_summaries(["Mine.", None]))
    assert result[0].summary == "Mine."
    assert result[1].summary
