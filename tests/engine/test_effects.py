import numpy as np
import pandas as pd
import pytest

from carre.catalog import CarreError
from carre.engine import learn_effects

NAMES = {"arm": "arm", "control": "none", "outcome": "good", "good": 1}
MAIL = ["--arm", "segment", "--control", "No E-Mail", "--outcome", "visit", "--good", "1"]


def trial(rows, seed, *, gain=lambda x: 0.05, chance=lambda x: 0.5):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"x": rng.random(rows), "kind": rng.choice([*"abc"], rows)})
    treated = rng.random(rows) < chance(frame["x"])
    good = rng.random(rows) < 0.2 + 0.5 * frame["x"] + treated * gain(frame["x"])
    chances = np.where(treated, chance(frame["x"]), 1 - np.asarray(chance(frame["x"])))
    return frame.assign(arm=np.where(treated, "gift", "none"), good=good.astype(int), p=chances)


def test_it_finds_who_responds():
    frame = trial(20_000, 0, gain=lambda x: 0.15 * (x < 0.3))
    gains = learn_effects(frame, **NAMES, features=["x", "kind"]).predict(frame)["gift"]
    assert gains[frame["x"] < 0.25].mean() == pytest.approx(0.15, abs=0.03)
    assert gains[frame["x"] > 0.35].abs().max() < 0.03


def test_thin_data_gives_everyone_about_the_average():
    for seed in range(8):
        frame = trial(200, seed)
        effects = learn_effects(frame, **NAMES, features=["x", "kind"])
        gains = effects.predict(frame)["gift"]
        assert gains.std() < 0.02
        assert gains.mean() == pytest.approx(effects.average["gift"].effect, abs=0.06)


def test_known_chances_explain_an_imbalance_and_remove_its_bias():
    frame = trial(20_000, 1, chance=lambda x: 0.15 + 0.7 * x)
    with pytest.raises(CarreError, match="not randomized: x is above"):
        learn_effects(frame, **NAMES, features=["x"])
    effects = learn_effects(frame, **NAMES, features=["x"], probability="p")
    assert effects.average["gift"].low < 0.05 < effects.average["gift"].high
    assert effects.predict(frame)["gift"].mean() == pytest.approx(0.05, abs=0.02)


def test_intervals_hold_the_truth_nineteen_times_in_twenty():
    found = [learn_effects(trial(300, seed), **NAMES).average["gift"] for seed in range(300)]
    assert 0.92 <= np.mean([each.low < 0.05 < each.high for each in found]) <= 0.98


def test_blank_arms_are_the_control_only_when_nothing_else_is():
    frame = trial(2_000, 3)
    expected = learn_effects(frame, **NAMES).average
    strays = pd.concat([frame, frame.assign(arm=None, good=0)])
    assert learn_effects(strays, **NAMES).average == expected
    assert learn_effects(frame.replace({"arm": {"none": None}}), **NAMES).average == expected


def test_blanks_that_follow_the_arm_are_refused():
    frame = trial(2_000, 4)
    treated = frame["arm"] == "gift"
    with pytest.raises(CarreError, match="good is blank for"):
        learn_effects(frame.assign(good=frame["good"].mask(treated & (frame["x"] < 0.3))), **NAMES)
    with pytest.raises(CarreError, match="x is blank for"):
        learn_effects(frame.assign(x=frame["x"].mask(treated)), **NAMES, features=["x"])


def test_an_empty_group_is_not_judged_and_spoils_nothing(carre):
    frame = trial(400, 2)
    empty = frame.head(5).assign(arm="call", good=None)
    pd.concat([frame, empty, frame.head(9).assign(arm="mail", good=0)]).to_csv("t.csv", index=False)
    options = ["t.csv", "--arm", "arm", "--control", "NONE", "--outcome", "good", "--good", "yes"]
    found = carre("campaign", "report", *options, "--json")
    effects = found.json["effects"]
    assert (effects["call"]["effect"], effects["call"]["n"], found.json["dropped"]) == (None, 0, 5)
    assert effects["mail"]["low"] < effects["mail"]["effect"] < effects["mail"]["high"]
    rates = frame.groupby("arm")["good"].mean()
    assert effects["gift"]["effect"] == pytest.approx(rates["gift"] - rates["none"])
    assert "no features to check" in found.err
    assert "too few to judge" in carre("campaign", "report", *options).out


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"control": "nome"}, "Did you mean 'none'"),
        ({"good": "maybe"}, "not a level of good"),
        ({"arm": "x"}, "limit is 50 arms"),
        ({"outcome": "x"}, "an outcome has a few"),
        ({"features": ["good"]}, "cannot be features"),
        ({"features": ["y"]}, "lacks the column y"),
    ],
)
def test_a_mistaken_name_is_refused(change, said):
    with pytest.raises(CarreError, match=said):
        learn_effects(trial(200, 0), **NAMES | change)


def test_a_public_experiment(public_data, carre):
    if not (path := public_data / "hillstrom.csv").exists():
        pytest.skip("hillstrom.csv is not under CARRE_DATA")
    found = carre("campaign", "report", path, *MAIL, "--features", "womens,history", "--json").json
    effects = {arm: round(each["effect"], 4) for arm, each in found["effects"].items()}
    assert effects == {"Mens E-Mail": 0.0766, "Womens E-Mail": 0.0452}
    assert found["effects"]["Womens E-Mail"]["uplift"][2] > 0.06


def test_those_chosen_in_a_public_experiment_gain_more(public_data):
    if not (path := public_data / "hillstrom.csv").exists():
        pytest.skip("hillstrom.csv is not under CARRE_DATA")
    frame, gains = pd.read_csv(path), []
    features = ["recency", "history", "mens", "womens", "zip_code", "newbie", "channel"]
    names = {"arm": "segment", "control": "No E-Mail", "outcome": "visit", "good": 1}
    for seed in range(20):
        half = frame.sample(frac=0.5, random_state=seed)
        held = frame.drop(half.index).sample(frac=1, random_state=seed)
        gain = learn_effects(half, **names, features=features).predict(held)["Womens E-Mail"]
        chosen = held.loc[gain.nlargest(int(0.3 * len(held))).index]
        rates = chosen.groupby("segment")["visit"].mean()
        gains.append(rates["Womens E-Mail"] - rates["No E-Mail"])
    assert np.mean(gains) >= 0.07


def test_a_blank_gets_the_mix_and_an_unreadable_value_nothing():
    frame = trial(20_000, 0, gain=lambda x: 0.15 * (x < 0.3))
    effects = learn_effects(frame, **NAMES, features="x")
    low, blank, unreadable = effects.predict(pd.DataFrame({"x": [0.1, None, "0.9 or so"]}))["gift"]
    assert blank == pytest.approx(effects.predict(frame)["gift"].mean())
    assert low > 2 * blank
    assert np.isnan(unreadable)
