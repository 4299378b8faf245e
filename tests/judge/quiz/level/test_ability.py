import numpy as np
import pytest

from judge.quiz.level.ability import LABEL_DOUBT, Belief, Item, Response, refined

LABELS = {f"word {n}": Item(float(each)) for n, each in enumerate(np.linspace(-5, 5, 60))}


def answers(random, ability, real, guess):
    knows = 1 / (1 + np.exp(real - ability))
    return (random.random(len(real)) < guess + (1 - guess) * knows).astype(float)


def real_difficulties(random):
    return np.array([item.difficulty for item in LABELS.values()]) + random.normal(
        0, LABEL_DOUBT, len(LABELS)
    )


@pytest.mark.parametrize("guess", [0.0, 0.25])
def test_the_interval_holds_only_if_it_allows_for_wrong_difficulties(guess):
    random = np.random.default_rng(1)
    held = {LABEL_DOUBT: 0, 0: 0}
    for ability in random.uniform(-4, 4, 400):
        right = answers(random, ability, real_difficulties(random), guess)
        for doubt in held:
            items = [item._replace(doubt=doubt) for item in LABELS.values()]
            belief = Belief.after(list(map(Response, items, right)), guess)
            held[doubt] += abs(belief.ability - ability) <= 1.96 * belief.error
    assert held[LABEL_DOUBT] >= 0.93 * 400
    assert held[0] < held[LABEL_DOUBT]


def test_an_adaptive_retest_seldom_calls_an_unchanged_pupil_changed_under_the_worse_labels():
    random = np.random.default_rng(4)
    words = [Item(float(each)) for each in np.linspace(-8, 8, 81)]

    def sit(ability):
        left = list(words)
        responses = []
        for _ in range(20):
            word = left.pop(int(Belief.after(responses, 0).information(left).argmax()))
            (right,) = answers(random, ability, random.normal(word.difficulty, 1.7, 1), 0)
            responses.append(Response(word, right))
        return Belief.after(responses, 0)

    pairs = [(sit(ability), sit(ability)) for ability in random.uniform(-4, 4, 200)]
    gaps = [(first.ability - second.ability) / np.hypot(first.error, second.error) for first, second in pairs]
    assert np.std(gaps) < 1


def test_a_quarter_right_by_chance_is_no_knowledge():
    responses = [Response(item, n % 4 == 0) for n, item in enumerate(LABELS.values())]
    assert Belief.after(responses, 0.25).ability < -5


def test_the_shared_error_is_how_far_a_whole_class_is_off():
    random = np.random.default_rng(2)
    items = list(LABELS.values())
    means = []
    for _ in range(60):
        real = real_difficulties(random)
        papers = [list(map(Response, items, answers(random, 0, real, 0.25))) for _ in range(40)]
        beliefs = [Belief.after(paper, 0.25) for paper in papers]
        means.append(np.mean([belief.ability for belief in beliefs]))
    said = np.mean([belief.shared_error(items) for belief in beliefs])
    assert said == pytest.approx(np.std(means), rel=0.3)


@pytest.mark.parametrize("school", [-2.5, 0, 2.5])
def test_answers_refine_difficulties_and_leave_the_scale_where_it_is(school):
    random = np.random.default_rng(3)
    real = real_difficulties(random)
    papers = [
        dict(zip(LABELS, answers(random, ability, real, 0.25), strict=True))
        for ability in random.normal(school, 2, 150)
    ]
    before = np.array([item.difficulty for item in LABELS.values()])
    after = np.array([item.difficulty for item in refined(LABELS, papers, 0.25).values()])
    assert np.std(after - real) < 0.7 * np.std(before - real)
    assert np.polyfit(before, after, 1) == pytest.approx([1, 0], abs=0.01)


def test_a_few_papers_refine_nothing():
    assert refined(LABELS, [dict.fromkeys(LABELS, 1.0)] * 9 + [{}], 0.25) == {}
