"""LangChain's own conformance suites."""

import pytest
from langchain_tests.integration_tests import RetrieversIntegrationTests, ToolsIntegrationTests
from langchain_tests.unit_tests import ToolsUnitTests

from carre.catalog import Playbook
from carre.tools import ActionRetriever, RetentionToolkit

pytestmark = pytest.mark.downloads

ONE = {"customer_id": "SYNTHETIC-1"}
EXAMPLES = {
    "get_customer": ONE,
    "diagnose": ONE,
    "search_offers": {"query": "slow wifi"},
    "simulate": ONE | {"changes": {"Contract": "Two year"}},
    "recommend_offers": ONE,
    "explain_offer": ONE,
    "find_path": ONE | {"target": 0.05},
    "list_at_risk": {"n": 3},
}


class EachTool:
    @pytest.fixture(autouse=True, params=EXAMPLES)
    def _choose(self, request, advisor, customers):
        tools = RetentionToolkit(advisor=advisor, customers=customers).get_tools()
        assert [tool.name for tool in tools] == list(EXAMPLES)
        self.chosen = next(tool for tool in tools if tool.name == request.param)

    @property
    def tool_constructor(self):
        return self.chosen

    @property
    def tool_invoke_params_example(self):
        return EXAMPLES[self.chosen.name]


class TestToolsUnit(EachTool, ToolsUnitTests):
    pass


class TestToolsIntegration(EachTool, ToolsIntegrationTests):
    pass


class TestRetriever(RetrieversIntegrationTests):
    retriever_constructor = ActionRetriever
    retriever_constructor_params = {"playbook": Playbook.load("telco")}
    retriever_query_example = "the bill is too high"
