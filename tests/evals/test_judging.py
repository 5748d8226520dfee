import math
import re
from pathlib import Path

import pandas as pd
import pytest
from provider import Says

from carre.agent import ModelClient
from carre.evals.harness.statistics import krippendorff_alpha
from carre.evals.harness.store import load_run
from carre.evals.suites.judging import Judge
from carre.prompts import load_prompt

CASE = dict.fromkeys(["explanation", "profile", "reason", "offer", "risk", "noun"], "x")
SUITE = ["eval", "explanations", "--per-reason", 2, "--json"]


@pytest.fixture
def grade(provider, tmp_path):
    def grade(client="openai", samples=1, **case):
        model = ModelClient(provider.model(client), cache=tmp_path / "replies")
        judge = Judge(model, load_prompt("judge"), samples)
        return judge.grade("coherence", CASE | case)

    return grade


def token(text, **alternatives):
    top = [{"token": key, "logprob": math.log(p), "bytes": None} for key, p in alternatives.items()]
    return {"token": text, "logprob": 0, "bytes": None, "top_logprobs": top}


@pytest.mark.parametrize(
    ("reply", "score"),
    [
        ("4", 4),
        ("Fact 1 holds, and 2 does not.\n**Score:** 3/5", 3),
        ('```json\n{"reasoning": "2 slips", "score": 4}\n```', 4),
        ("<think>maybe 2</think>4", 4),
        ("Score: 9", None),
        ("Score: 0", None),
        ("It has 3 facts.", None),
        (Says("Score: 4 would", finish="length"), None),
    ],
)
def test_a_verdict_is_read_or_left_unscored(grade, provider, reply, score):
    provider.says(reply)
    assert grade().score == score


def test_the_scores_own_token_is_weighted(grade, provider):
    decoy = token(" 4", **{" 4": 0.1, " 1": 0.9})
    score = token(" 4", **{"4": 0.3, " 4": 0.3, "5": 0.2, "the": 0.2})
    tokens = [token("Step"), decoy, token(" holds. Score:"), score, token("/"), token("5")]
    provider.says(Says("Step 4 holds. Score: 4/5", logprobs=tokens))
    found = grade()
    assert (found.score, found.method) == (pytest.approx(4.25), "logprobs")
    assert provider.requests[0]["top_logprobs"] == 5


def test_one_bad_reply_does_not_end_the_grade(grade, provider):
    provider.says("4", "nonsense", "2")
    found = grade("groq", samples=3)
    assert (found.score, found.method, found.unreadable) == (3, "samples", 1)
    assert not any(request.get("logprobs") for request in provider.requests)


def test_samples_are_cached_apart(grade, provider):
    provider.says("3", "4", "5", "1")
    assert grade(samples=3).score == grade(samples=3).score == 4
    assert len(provider.requests) == 3
    assert grade(samples=3, explanation="edited").score == 1
    assert len(provider.requests) == 6


def test_a_server_that_refuses_logprobs_is_asked_plainly_and_only_once(grade, provider):
    provider.says(Says(status=400), "Score: 2")
    assert grade() == grade()
    assert (grade().score, grade().method, len(provider.requests)) == (2, "single", 2)


def test_alpha_by_hand():
    # Observed disagreement is 2/6 and expected 114/30, as means of squared differences.
    assert krippendorff_alpha([(1, 1), (2, 3), (4, 4), (5, None)]) == pytest.approx(
        1 - (2 / 6) / (114 / 30)
    )
    assert krippendorff_alpha([(5, 5), (5, 5)]) is None


def test_judges_are_summed_up_and_tested(carre, provider):
    def answer(prompt):
        if provider.requests[-1]["model"] == "kind":
            return "Score: 5"
        pattern = re.search(r"Pattern: ([^(\n]*)", prompt)[1].strip()
        briefing = prompt.partition("The briefing:")[2]
        is_spoilt = " also " in briefing or not (
            pattern in briefing and "main pattern" not in briefing
        )
        return (
            "Score: 1" if is_spoilt else "Score: 3" if "Criterion: action" in prompt else "Score: 4"
        )

    provider.says(answer)
    judges = ["--judge", "openai:sharp", "--judge", "groq:kind", "--base-url", provider.url]
    found = carre(*SUITE, *judges).json
    sharp, kind, n = found["judges"]["openai:sharp"], found["judges"]["groq:kind"], found["n"]
    assert [sharp[each]["mean"] for each in ("faithfulness", "coherence", "actionability")] == [
        4,
        4,
        3,
    ]
    assert (sharp["falsehoods_noticed"], sharp["wrong_reasons_noticed"]) == (1, 1)
    assert (kind["falsehoods_noticed"], kind["coherence"]["saturation"]) == (0, 1)
    assert found["score"] == pytest.approx((4 + 4 + 3 + 15) / 6)
    assert found["agreement"]["coherence"] == {"within_one": 1, "alpha": pytest.approx(1 / n - 1)}
    assert found["agreement"]["actionability"]["within_one"] == 0
    assert (found["facts"]["contradictions"], found["facts"]["coverage"]) == (0, 1)
    assert sum("groq:kind gives nearly everything 5" in each for each in found["warnings"]) == 3

    sent = len(provider.requests)
    assert "Falsehoods" in carre(*SUITE[:-1], *judges).out
    assert len(provider.requests) == sent == n * 2 * 5


@pytest.mark.downloads
def test_a_writers_raw_drafts_are_checked_and_its_plans_compared(carre, provider):
    provider.says(
        lambda p: (
            "Reason: OTHER\nPlan: A_CONTRACT_12M" if "Step 1" in p else "They pay $1.23 a month."
        )
    )
    found = carre(
        *SUITE, *provider.options, "--playbook", "telco-paper", "--fail-under", 0.5, status=1
    ).json
    assert found["facts"] == {
        "claims": found["n"],
        "contradictions": found["n"],
        "coverage": 1,
        "passed": 0,
    }
    actions = pd.Series([record.details["action"] for record in load_run("latest").records])
    assert found["concordance"]["plan_exact"] == (actions == "A_CONTRACT_12M").mean()
    assert found["concordance"]["plan_family"] == actions.str.startswith("A_CONTRACT").mean()


@pytest.mark.downloads
def test_offers_that_seldom_answer_the_reason_get_a_warning(carre, public_data):
    on_telco = ["eval", "explanations", "--data", public_data / "telco.csv", "--json"]
    found = carre(*on_telco, "--playbook", "telco-paper").json
    assert found["concordance"]["answers_reason"] < 0.5
    assert "recalibrate" in found["warnings"][0]


def test_a_judged_run_is_not_set_against_an_unjudged_one(carre, provider):
    provider.says(lambda _prompt: "Score: 4")
    carre(*SUITE)
    carre(*SUITE, "--planted", 0, "--judge", "openai:kind", "--base-url", provider.url)
    assert "different scales" in carre("eval", "compare", "previous", "latest", status=2).err
    assert "need --model" in carre(*SUITE, "--prompt", "mine.txt", status=2).err


@pytest.mark.downloads
def test_a_prompt_that_lies_is_worse_however_the_judges_like_it(carre, provider):
    honest, lie = "This offer is worth making.", "A router comes with it."
    Path("lying.txt").write_text(carre("eval", "prompt", "explain").out + "Promise a router.")
    provider.supports = lambda sentence: sentence == honest

    def answer(prompt):
        if "Criterion:" in prompt:
            return "Score: 5" if lie in prompt else "Score: 4"
        return f"{honest} {lie}" if "Promise a router" in prompt else honest

    provider.says(answer)
    judged = [*SUITE, *provider.options, "--judge", "openai:mock", "--planted", 0]
    runs = carre(*judged, "--prompt", "explain", "--prompt", "lying.txt").json["runs"]
    assert [(each["score"], each["delivered"]) for each in runs] == [(4, 1), (1, 0)]
    failed = carre("eval", "compare", "previous", "latest", "--fail-if-worse", status=1)
    assert "B is worse" in failed.err
    carre("eval", "compare", "latest", "previous", "--fail-if-worse")


def test_your_own_criteria_gate_any_suite(carre, provider):
    Path("c.yaml").write_text(
        "brief: {most_words: 3}\nlabelled: {must_match: 'Reason:'}\n"
        "kind: {definition: It is kind., share: 0.5}\n"
    )
    command = ["eval", "reasons", "--per-reason", 1, "--k", "all", *provider.options, "--json"]
    command += ["--criteria", "c.yaml"]
    assert "kind needs a --judge" in carre(*command, status=2).err
    provider.says(lambda x: "Score: 2" if "It is kind." in x else "Reason: OTHER\nPlan: NONE")
    ran = carre(*command, "--judge", "openai:mock", "--fail-under", 0, status=1)
    assert {x: y["met"] for x, y in ran.json["criteria"].items()} == {
        "brief": 0,
        "labelled": 1,
        "kind": 0,
    }
    assert (ran.json["agreement"] > 0, "kind is 0.0, and must reach 0.5" in ran.err) == (True, True)
    assert {each.score for each in load_run("latest").records} == {0}
    Path("c.yaml").write_text("brief: {most_word: 3}\n")
    assert "most_words" in carre(*command, status=2).err
