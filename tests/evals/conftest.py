import re

import pytest


@pytest.fixture
def oracle(advisor):
    """Read the true reason off a reason prompt's profile."""

    def reason_of(prompt):
        lines = re.findall(r"^(\w+): (.*)$", prompt.partition("Profile:")[2], re.MULTILINE)
        profile = {name: None if value == "not known" else value for name, value in lines}
        return advisor.advise(profile).reason

    return reason_of
