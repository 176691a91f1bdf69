import segue

COMPOST = "A compost heap needs green waste and brown waste in equal layers to rot well."
SLUGS = "Slugs and snails eat young lettuce leaves at night in the wet garden beds."
ASIDES = ["Yeah.", "Um, you know, I I forgot where we parked the car this morning, I mean.", "Compost?"]


def summaries(segmenter, sentences, boundaries):
    result = segmenter.split_sentences(sentences)._with_boundaries(boundaries)
    return [segment.summary for segment in segue.Titler(summaries=True).apply(result)]


def test_the_telling_sentence_is_chosen(segmenter):
    assert summaries(segmenter, [*ASIDES, COMPOST, *ASIDES, SLUGS, SLUGS], [4]) == [f"“{COMPOST}”", f"“{SLUGS}”"]


def test_a_summary_is_one_continuous_quotation(talk):
    quoted = [segment for segment in segue.Titler(summaries=True).apply(talk) if segment.summary]
    assert len(quoted) >= 3
    for segment in quoted:
        assert segment.summary[0] + segment.summary[-1] == "“”"
        assert segment.summary[1:-1] in " ".join(segment.text.split())


def test_a_segment_with_no_sentence_that_stands_alone_gets_nothing(segmenter):
    assert summaries(segmenter, [*ASIDES, "slugs eat lettuce " * 500, COMPOST], [3, 4]) == ["", "", f"“{COMPOST}”"]


def test_given_summaries_stay(talk):
    result = segue.Titler(summaries=True).apply(talk.recut(count=2)._with_summaries(["Mine.", None]))
    assert result[0].summary == "Mine."
    assert result[1].summary
