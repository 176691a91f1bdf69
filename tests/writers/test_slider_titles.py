import pytest

from segue.results import labels
from segue.writers.review import slider_titles
from segue.writers.review.slider_steps import slider_steps, step_counts


def titled_steps(result):
    return slider_titles.with_step_titles(result, slider_steps(result, step_counts(result)))


@pytest.mark.parametrize("budget", [1000, 8000, 10**6])
def test_every_step_has_titles_and_a_given_title_stays_with_its_boundary(talk, monkeypatch, budget):
    monkeypatch.setattr(slider_titles, "TITLING_BUDGET", budget)
    result = talk.recut(count=4)._with_titles(["Mine", None, None, None])
    steps = titled_steps(result)
    assert len(steps) > 8
    for step in steps:
        assert step[0].title == "Mine"
        assert all(step.titles)
        assert len(set(step.titles)) == len(step)


def test_a_text_over_the_budget_is_titled_once_and_in_excerpts(talk, monkeypatch):
    read, make_titles = [], labels.make_titles

    def counting(document, edges, given):
        if len(given) < len(edges) - 1:
            read.append(len(document.text))
        return make_titles(document, edges, given)

    monkeypatch.setattr(slider_titles, "TITLING_BUDGET", 300)
    monkeypatch.setattr(slider_titles, "make_titles", counting)
    monkeypatch.setattr(labels, "make_titles", counting)
    result = talk.recut(count=4)
    steps = titled_steps(result)
    finer = steps[steps.index(result) + 1]
    unchanged = [segment for segment in finer if segment.text in {own.text for own in result}]
    assert len(unchanged) == 3
    assert all(segment in result for segment in unchanged)
    assert all(step.titles for step in steps)
    assert len(read) == 2
    assert min(read) < 0.7 * len(talk.text)


def test_a_heading_titles_its_segment_at_every_step(segmenter, guide, monkeypatch):
    monkeypatch.setattr(slider_titles, "TITLING_BUDGET", 100)
    steps = titled_steps(segmenter.split(guide, count=3))
    weather = {segment.title for step in steps for segment in step if segment.text.startswith("### Weather")}
    assert weather == {"Weather"}
