import os
import sys

import httpx
import jsonschema
import pytest
from fastmcp import Client
from fastmcp.client.transports import StdioTransport

from carre.engine import Ledger
from carre.engine.ledger import Staff
from carre.tools import RetentionToolkit


async def test_a_real_client_gets_the_toolkits_tools(files, advisor, customers, tmp_path):
    tools = {t.name: t for t in RetentionToolkit(advisor=advisor, customers=customers).get_tools()}
    command = ["-m", "carre.app.cli", "mcp", "--advisor", "advisor", "--customers", "customers.csv"]
    options = {"env": dict(os.environ), "keep_alive": False, "log_file": tmp_path / "log"}
    async with Client(StdioTransport(sys.executable, command, **options)) as client:
        listed = {tool.name: tool for tool in await client.list_tools()}
        assert listed.keys() == tools.keys()
        assert "A_CONTRACT_24M" in str(listed["simulate"].input_schema)

        arguments = {"customer_id": "synthetic-3"}
        result = await client.call_tool("recommend_offers", arguments)
        assert result.content[0].text == tools["recommend_offers"].invoke(arguments)
        assert result.structured_content["customer_id"] == "SYNTHETIC-3"

        refusal = await client.call_tool("diagnose", {"customer_id": "x"}, raise_on_error=False)
        assert refusal.is_error
        assert "No row has the id 'x'" in refusal.content[0].text


async def test_it_follows_a_ledger_that_it_was_not_given(files, tmp_path):
    command = ["-m", "carre.app.cli", "mcp", "--advisor", "advisor", "--customers", "customers.csv"]
    options = {"env": dict(os.environ), "keep_alive": False, "log_file": tmp_path / "log"}
    async with Client(StdioTransport(sys.executable, command, **options)) as client:

        async def riskiest():
            listed = await client.call_tool("list_at_risk", {"n": 1})
            return listed.structured_content["customers"][0]["customer_id"]

        first = await riskiest()
        Ledger().add([first], "opted_out", staff="a")
        assert await riskiest() != first
        found = await client.call_tool("get_customer", {"customer_id": first})
        assert found.structured_content["held_back"] == "opted_out"
        assert "record_outcome" not in {tool.name for tool in await client.list_tools()}


@pytest.mark.downloads
async def test_over_http_with_a_staff_token_and_output_schemas(serve):
    address, one = serve()[1].partition("?")[0] + "mcp", {"customer_id": "0042-ABCDE"}
    assert httpx.post(address, json={}).status_code == 401
    arguments = {
        "search_offers": {"query": "slow wifi"},
        "simulate": one | {"action": "A_TECH_SUPPORT"},
        "list_at_risk": {},
        "record_outcome": one | {"outcome": "opted_out"},
    }
    async with Client(address, auth=Staff(Ledger()).add("agent-7")) as client:
        for tool in await client.list_tools():
            result = await client.call_tool(tool.name, arguments.get(tool.name, one))
            jsonschema.validate(result.structured_content, tool.output_schema)
        found = await client.call_tool("get_customer", one)
    assert "never call them first" in found.structured_content["warnings"][0]
    assert Ledger().export()["staff"].tolist() == ["agent-7"]
