"""Spending a budget: who gets which offer, with a control group, and what was learned from it."""

from .allocation import allocate
from .measuring import changes_in_effects, learn_from_campaign
from .outlook import riskiest_first
from .planning import Plan, plan_campaign, require_money
from .problem import Choices, Problem, pick, with_nothing
from .report import ArmReport, CampaignReport, report_campaign, report_experiment
from .results import is_plan, join_plan, read_plan, read_plan_file
from .starting import start_campaign

__all__ = [
    "ArmReport",
    "CampaignReport",
    "Choices",
    "Plan",
    "Problem",
    "allocate",
    "changes_in_effects",
    "is_plan",
    "join_plan",
    "learn_from_campaign",
    "pick",
    "plan_campaign",
    "read_plan",
    "read_plan_file",
    "report_campaign",
    "report_experiment",
    "require_money",
    "riskiest_first",
    "start_campaign",
    "with_nothing",
]
