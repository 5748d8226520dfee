import sys

from fastmcp import Client
from fastmcp.client.transports import StdioTransport

from carre.tools import RetentionToolkit


async def test_a_real_client_gets_the_toolkits_tools(files, advisor, customers, tmp_path):
    tools = {t.name: t for t in RetentionToolkit(advisor=advisor, customers=customers).get_tools()}
    command = ["-m", "carre.app.cli", "mcp", "--advisor", "advisor", "--customers", "customers.csv"]
    transport = StdioTransport(sys.executable, command, keep_alive=False, log_file=tmp_path / "log")
    async with Client(transport) as client:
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
