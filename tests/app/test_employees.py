import re

import pandas as pd
import pytest

from carre.agent import create_assist_agent
from carre.engine import Advisor, FactChecker


@pytest.fixture(scope="module")
def hr_advisor(employees):
    return Advisor.fit(employees, "attrition")


@pytest.fixture(scope="module")
def riskiest(hr_advisor, employees):
    current = employees[employees["Attrition"] == "No"]
    return current.iloc[hr_advisor.risk(current).argmax()].to_dict()


def test_every_command_speaks_of_employees(carre, employees, riskiest):
    employees.to_csv("staff.csv", index=False)
    one = [riskiest["EmployeeNumber"], "--advisor", "hr", "--customers", "staff.csv"]
    fitted = carre("fit", "staff.csv", "--playbook", "attrition", "-o", "hr")
    assert "StockOptionLevel can stand in for MaritalStatus: it is 0 in every row" in fitted.err
    book = carre("prescribe", "staff.csv", "--advisor", "hr", "-o", "out.csv")
    ran = [fitted, book, carre("show", *one), carre("recourse", *one)]
    for each in ran:
        assert "employee" in each.out.lower()
        assert "customer" not in each.out.lower()
    assert "The cheapest way to get below 50%" in ran[-1].out


def test_recourse_for_a_whole_file(carre, hr_advisor, employees):
    hr_advisor.save("hr")
    employees.head(50).to_csv("staff.csv", index=False)
    options = ["--advisor", "hr", "--customers", "staff.csv", "--target", "0.2"]
    assert "Give an ID" in carre("recourse", *options, status=2).err
    answers = carre("recourse", *options, "-o", "routes.csv", "--alternatives", 1, "--json").json
    routes = pd.read_csv("routes.csv")
    assert routes.query("rank == 1")["cost"].tolist() == pytest.approx([x["cost"] for x in answers])
    assert routes["rank"].max() == 2


def test_pay_has_no_script_and_survey_scores_are_goals(hr_advisor, riskiest):
    record = riskiest | {"MonthlyIncome": 2_000, "JobSatisfaction": 1}
    assert hr_advisor.advise(record, action="A_PAY_REVIEW").script is None
    answer = hr_advisor.find_path(record, 0.001)
    assert "aim to lift job satisfaction from 1 to 4" in answer.rule
    assert answer.changes["MonthlyIncome"] == 2_600


def test_the_built_in_wording_passes_the_fact_check(hr_advisor, employees):
    checker = FactChecker(hr_advisor.playbook)
    for record in employees.head(150).to_dict("records"):
        said = hr_advisor.advise(record)
        figures = [said.risk, said.risk - (said.offer.risk_drop if said.offer else 0)]
        text = re.sub(r" That does not address.*", "", said.explanation)
        verdict = checker.check(text, customer=record, action=said.action, figures=figures)
        assert verdict.problems == [], text


@pytest.mark.downloads
@pytest.mark.parametrize(
    ("message", "tool", "said"),
    [
        ("employee {id} is thinking of resigning", "recommend_offers", "overtime"),
        ("why might {id} quit?", "diagnose", "overwork"),
        ("what would it take to get {id} below 30%", "find_path", "way to get below 30%"),
        ("what if we end overtime for {id}", "simulate", "overtime No"),
        ("what would it take to keep employee {id}?", "find_path", "way to get below 50%"),
        ("top 5 employees at risk", "list_at_risk", "5 of"),
    ],
)
def test_the_chat_works_with_numbers_for_ids(hr_advisor, employees, riskiest, message, tool, said):
    asked = message.format(id=riskiest["EmployeeNumber"])
    messages = create_assist_agent(hr_advisor, employees).invoke({"messages": [asked]})["messages"]
    assert [each.name for each in messages if each.type == "tool"] == [tool]
    assert said in messages[-1].text
    assert "customer" not in messages[-1].text.lower()


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("what if her job satisfaction was 4", {"changes": {"JobSatisfaction": 4}}),
        ("what if he had stock option level 1", {"changes": {"StockOptionLevel": 1}}),
        ("what if years at company was 5", {"changes": {"YearsAtCompany": 5}}),
        ("what if overtime was No", {"changes": {"OverTime": "No"}}),
        ("what if he stopped overtime", {"action": "A_END_OVERTIME"}),
        ("what if she earned 5000", {"changes": {"MonthlyIncome": 5000}}),
        ("what if his pay went from 2500 to 4000", {"changes": {"MonthlyIncome": 4000}}),
        ("what if we gave him a 20% raise", {"changes": {"MonthlyIncome": "+20.0%"}}),
        ("what if he got a 500 raise", {"changes": {"MonthlyIncome": "+500.0"}}),
        ("what if he got a raise", {"action": "A_PAY_REVIEW"}),
        (
            "what if he had a raise and training",
            {"action": "A_PAY_REVIEW", "changes": {"TrainingTimesLastYear": "+2"}},
        ),
        ("what if he made 3 mistakes", {}),
        ("she is fine, now 90", {"customer_id": "90"}),
        ("what if pay went up 200", {"changes": {"MonthlyIncome": "+200.0"}}),
        ("what if we cut her pay 5%", {"changes": {"MonthlyIncome": "-5.0%"}}),
        ("what if she got a raise and earned 3000", {"changes": {"MonthlyIncome": 3000}}),
        ("what if he was promoted to level 3", {}),
        ("her id is 90", {"customer_id": "90"}),
        ("why is 90 leaving", {"customer_id": "90"}),
    ],
)
@pytest.mark.downloads
def test_a_number_is_an_id_or_the_value_of_the_right_column(hr_advisor, employees, text, asked):
    agent = create_assist_agent(hr_advisor, employees)
    messages = [*agent.invoke({"messages": "81 wants to quit"})["messages"], text]
    [call] = agent.invoke({"messages": messages})["messages"][len(messages)].tool_calls
    assert call["args"] == {"customer_id": "81"} | asked


@pytest.mark.downloads
@pytest.mark.parametrize(
    ("text", "in_hand"),
    [
        ("she is doing 55 hour weeks", "81"),
        ("no raise since 2021", "81"),
        ("agreed to a 1:1", "81"),
        ("he has 2 kids and wants to leave", "81"),
        ("done with 81, now 90 wants to quit", "90"),
        ("employee 999 wants to leave", None),
    ],
)
def test_only_an_id_changes_who_is_in_hand(hr_advisor, employees, text, in_hand):
    agent = create_assist_agent(hr_advisor, employees)
    call = agent.invoke({"messages": "81 wants to quit"})["call"]
    assert agent.invoke({"messages": text, "call": call})["call"]["customer_id"] == in_hand
