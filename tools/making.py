"""Makes a LangChain tool of a function that answers from a desk."""

import logging
from collections.abc import Callable
from inspect import getdoc
from typing import Any

from langchain_core.tools import BaseTool, StructuredTool, ToolException
from pydantic import ConfigDict, create_model

from ..catalog import CarreError
from ..engine.desk import Desk, asking_once
from ..engine.ledger import LedgerError
from ..engine.tables import UnknownCustomerError
from .answer import Answer
from .waiting import off_the_loop

_LOG = logging.getLogger("carre")
_ARGUMENTS = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


def make_tool(desk: Desk, answer: Callable[..., Answer], /, **fields: Any) -> BaseTool:
    """Build a tool with a function's name and docstring, and these arguments."""

    def run(**given: Any) -> tuple[str, dict[str, Any]]:
        try:
            with asking_once():
                return answer(desk, **given).result()
        except UnknownCustomerError as error:
            raise ToolException(f"{error} Check the id; do not guess.") from error
        except LedgerError as error:
            _LOG.error("%s", error)
            raise ToolException(error.for_staff) from error
        except CarreError as error:
            raise ToolException(str(error)) from error

    async def run_async(**given: Any) -> tuple[str, dict[str, Any]]:
        return await off_the_loop(lambda: run(**given))

    return StructuredTool.from_function(
        run,
        run_async,
        name=answer.__name__,
        description=(getdoc(answer) or "").replace("{noun}", desk.playbook.noun),
        args_schema=create_model(answer.__name__, __config__=_ARGUMENTS, **fields),
        response_format="content_and_artifact",
        handle_tool_error=True,
        handle_validation_error=lambda error: _describe(error, fields),
    )


def _describe(error: Any, fields: dict[str, Any]) -> str:
    faults = (f"{'.'.join(map(str, each['loc'][:2]))}: {each['msg']}" for each in error.errors())
    return f"Bad arguments ({'; '.join(faults)}). This tool takes: {', '.join(fields)}."
