"""Serves the tools over standard input and output, with the official SDK."""

from __future__ import annotations

import asyncio
import json
import os
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from jsonschema import Draft202012Validator
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from anchor.browser.launch import BrowserOptions
from anchor.mcp.bounds import Bounds
from anchor.mcp.catalogue import INSTRUCTIONS, TOOLS
from anchor.mcp.tools import Answer
from anchor.mcp.worker import Call, Worker, refusal


def serve(bounds: Bounds, browser: BrowserOptions, timeout: float) -> None:
    """Until the client closes standard input."""
    os.chdir(bounds.folder)  # A step's files are relative to the working folder.
    worker = Worker(bounds, browser, timeout)
    try:
        asyncio.run(_serve(worker))
    finally:
        worker.close()


async def _serve(worker: Worker) -> None:
    async def list_tools(*_: object) -> types.ListToolsResult:
        tools = [types.Tool(name=name, description=said, input_schema=schema) for name, (said, schema) in TOOLS.items()]
        return types.ListToolsResult(tools=tools)

    async def call_tool(_: object, request: types.CallToolRequestParams) -> types.CallToolResult:
        arguments = {key: value for key, value in (request.arguments or {}).items() if value is not None}
        problem = _problem(request.name, arguments)
        answer = refusal(problem) if problem else await _ask(worker, Call(request.name, arguments))
        # A page's text may hold half a character, which has no UTF-8.
        text = json.dumps(answer, ensure_ascii=False).encode(errors="replace").decode()
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=text)], is_error=answer.get("status", "done") != "done"
        )

    server: Server[Any] = Server(
        "anchor",
        version=version("anchor-web"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


async def _ask(worker: Worker, call: Call) -> Answer:
    worker.submit(call)
    try:
        return await asyncio.wrap_future(call.answer)
    except asyncio.CancelledError:
        call.interrupt.set()
        raise


def _problem(tool: str, arguments: Mapping[str, Any]) -> str | None:
    """It names keys and never values, which the server has not yet had the chance to mask."""
    if tool not in TOOLS:
        return f"there is no tool {tool!r}; there are {', '.join(TOOLS)}"
    schema = TOOLS[tool][1]
    if tool != "do":  # A step's reader takes more spellings than the schema shows, and has its own messages.
        for error in Draft202012Validator(schema).iter_errors(arguments):
            if not error.path:
                return f"{tool}: {error.message}; its arguments are {', '.join(schema['properties'])}"
            return f"{tool}: {error.path[0]}: expected {error.validator} {error.validator_value}"
    return None
