"""The papers' methods, on examples small enough to work out by hand."""

from math import log

import numpy as np
import pytest

from namesakes.errors import BadRequest
from namesakes.indexer.linking import Linker, aida, kea, tagme
from namesakes.indexer.linking.baselines import cosine
from namesakes.indexer.linking.graph import EXACT, direct_links, milne_witten, relatedness
from namesakes.indexer.linking.keyphrases import cover_score
from namesakes.kb import Alias, Entry
from namesakes.records import Chain
from namesakes.text.tagging import load_tagger

SENTENCE = "When Page played Kashmir at Knebworth, his guitar was uniquely tuned."
NAMES = ["Page", "Kashmir", "Knebworth"]


def rock_and_geography():
    rock = ["jimmy", "song", "festival"]
    return [
        Entry("larry", "Larry Page", description="founder of Google", aliases=[Alias("Page", 70)]),
        Entry("jimmy", "Jimmy Page", aliases=[Alias("Page", 30)], keyphrases={"guitar solo": 1}),
        Entry("region", "Kashmir", description="Himalayan region", aliases=[Alias("Kashmir", 85)]),
        Entry(
            "song", "Kashmir (song)", aliases=[Alias("Kashmir", 15)], keyphrases={"tuned guitar": 1}
        ),
        Entry("festival", "Knebworth Festival", aliases=[Alias("Knebworth", 10)]),
        *(Entry(f"rock{n}", f"Album {n}", links=rock) for n in range(4)),
        *(Entry(f"web{n}", f"Site {n}", links=["larry"]) for n in range(8)),
        *(Entry(f"map{n}", f"Valley {n}", links=["region"]) for n in range(8)),
    ]


def scene_of(kb, *names):
    (tagged,) = load_tagger("en").tag([" ".join(names)])
    (scene,) = Linker(kb).scenes([(tagged, [Chain(name, "other") for name in names])])
    return scene


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("prior", ["larry", "region", "festival"]),
        ("tagme", ["jimmy", "song", "festival"]),
        ("aida", ["jimmy", "song", "festival"]),
        ("learned", ["jimmy", "song", "festival"]),
    ],
)
def test_coherence_finds_the_guitarist_and_the_song(link, method, expected):
    found = link(rock_and_geography(), SENTENCE, method, NAMES)
    assert [found[name].id for name in NAMES] == expected


def test_milne_witten():
    related = milne_witten(np.array([100]), np.array([10]), np.array([5]), 10_000)
    assert related == pytest.approx(1 - (log(100) - log(5)) / (log(10_000) - log(10)))


def test_a_sample_of_in_links_estimates_relatedness(make_kb):
    pages = [
        Entry(f"p{n}", f"P{n}", links=["a"] * (n < 1500) + ["b"] * (900 < n < 2000))
        for n in range(6000)
    ]
    kb = make_kb([Entry("a", "Alpha", links=["b"]), Entry("b", "Beta"), *pages])
    scene = scene_of(kb, "Alpha", "Beta")
    exact = 1 - log(1500 / 599) / log(6002 / 1100)
    assert relatedness(scene, kb.population, EXACT).weights == pytest.approx([exact] * 2)
    assert relatedness(scene, kb.population, 300).weights == pytest.approx([exact] * 2, abs=0.08)
    assert direct_links(scene).dense(2).tolist() == [[0, 1], [0, 0]]


def test_tagme_votes_are_averaged_over_an_anchors_senses():
    related = np.array([[0, 0, 0.8, 0.2], [0, 0, 0, 0.4], [0.8, 0, 0, 0], [0.2, 0.4, 0, 0]])
    votes = tagme.votes(related, np.array([0.3, 0.7, 0.6, 0.4]), np.array([0, 0, 1, 1]))
    assert votes == pytest.approx([(0.48 + 0.08) / 2, 0.16 / 2, 0.24 / 2, (0.06 + 0.28) / 2])
    assert tagme.rho(related, np.array([0, 2]), np.array([0.1, 0.5])) == pytest.approx([0.45, 0.65])


def test_tagme_prunes_a_rare_link_unless_it_coheres(link):
    entries = rock_and_geography()
    entries[4].aliases = [Alias("Knebworth", 10, link_probability=0.1)]
    assert link(entries, SENTENCE, "tagme", ["Knebworth"])["Knebworth"] is None
    assert link(entries, SENTENCE, "tagme", NAMES)["Knebworth"].id == "festival"


def test_aida_scores_a_partial_match_by_its_shortest_cover():
    phrase = {"grammy": 3.0, "award": 1.0, "winner": 1.0}
    assert cover_score(phrase, {"winner": [0, 30], "grammy": [6, 33]}) == pytest.approx(
        2 / 4 * 0.8**2
    )
    assert cover_score(phrase, {"oscar": [1]}) == 0


def test_aida_ignores_a_prior_that_is_not_overwhelming():
    weights, settled = aida.local_weights(np.array([0.8, 0.2]), np.array([1.0, 9.0]))
    assert (weights.tolist(), settled) == ([0.1, 0.9], False)
    weights, _ = aida.local_weights(np.array([0.95, 0.05]), np.array([1.0, 9.0]))
    assert weights[0] == pytest.approx(0.48 * 0.95 + 0.52 * 0.1)


def test_aida_settles_a_mention_when_prior_and_similarity_agree():
    weights, settled = aida.local_weights(np.array([0.8, 0.2]), np.array([6.0, 4.0]))
    assert settled
    assert weights.argmax() == 0


def test_aida_keeps_the_densest_subgraph_and_one_entry_a_mention():
    local, owners = np.array([0.6, 0.4, 0.6, 0.4, 0.01]), np.array([0, 0, 1, 1, 2])
    coherence = np.zeros((5, 5))
    coherence[1, 3] = coherence[3, 1] = 0.9
    alive = aida.dense_subgraph(local, coherence, owners, np.ones(5, bool))
    assert alive.tolist() == [False, True, False, True, True]
    choices = [np.array([0, 1]), np.array([2, 3]), np.array([4])]
    assert aida.heaviest_mapping(local, coherence, choices).tolist() == [1, 3, 4]


def test_kea_scales_each_scorer_to_one():
    assert kea.scaled(np.array([[2.0, 0], [8, 0]])).tolist() == [[0.25, 0], [1, 0]]


def test_keas_grid_search_finds_the_scorer_that_is_right_and_a_threshold():
    scores = np.zeros((5, len(kea.SCORERS)))
    scores[[0, 2], :3] = 1  # three scorers back the wrong candidates
    scores[[1, 3], -1] = 1
    scores[4, -1] = 0.3  # a stranger's only candidate
    case = kea.Case(
        scores, np.array([0, 0, 1, 1, 2]), np.array([0, 1, 0, 1, 0]), np.array([0, 0, 1])
    )
    found, correct = kea.grid_search([case])
    weights = np.array(list(found.weights.values()))
    assert correct == 3
    assert weights[-1] > weights[:3].sum()
    assert 0.3 < found.threshold * weights.sum() / weights[-1] <= 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[]", "not a file from"),
        ('{"weights": {"luck": 1}, "threshold": 0}', "no scorer 'luck'"),
        ('{"weights": {"prior": 0}, "threshold": 0}', "not all 0"),
    ],
)
def test_bad_kea_weights_are_refused(tmp_path, content, cause):
    (tmp_path / "kea.json").write_text(content)
    with pytest.raises(BadRequest, match=cause):
        kea.KeaWeights.read(tmp_path / "kea.json")


def test_topics_alone_match_a_profession(link):
    assert cosine({"1": 0.3, "2": 0.4}, {"1": 1.0}) == pytest.approx(0.6)
    entries = [Entry(job, "Anna Visser", "person", f"Dutch {job}") for job in ("chemist", "singer")]
    text = "Anna Visser released an album of songs."
    assert link(entries, text, "topics", ["Anna Visser"])["Anna Visser"].id == "singer"
