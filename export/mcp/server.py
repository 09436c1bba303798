"""Which tools the server has. A new one is a typed, documented function in one of the two lists."""

import inspect
from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from export.mcp.desk import Desk
from export.mcp.inbox import InboxTools
from export.mcp.personal_model import ModelTools
from export.mcp.reading import Reading
from export.mcp.untrusted import NOTICE
from export.mcp.writing import Writing
from resources.config import load_config
from rules.errors import CosError

Tool = Callable[..., dict[str, Any]]

_INSTRUCTIONS = (
    "cos keeps one person's open obligations and remembered facts. Start with brief or open_items, and call "
    f"evidence before you rely on a date or an amount. Nothing here can send anything. {NOTICE}"
)


def build_server(desk: Desk) -> MCPServer:
    reading, writing, box = Reading(desk), Writing(desk), InboxTools(desk)
    model = ModelTools(desk)
    reads: list[Tool] = [
        reading.brief,
        reading.open_items,
        reading.search,
        reading.evidence,
        reading.questions,
        box.inbox,
        box.skills,
        model.personal_model,
        model.provenance,
        model.who_is,
        model.last_dealt_with,
    ]
    writes: list[Tool] = [
        writing.remember,
        writing.answer,
        writing.correct_item,
        box.ack_inbox,
        box.propose_skill,
    ]
    allowed = load_config(desk.home).settings.assistant.writes
    # Its log would quote exceptions, and those may quote mail.
    server = MCPServer(
        "cos", instructions=_INSTRUCTIONS, version=version("personal-cos"), log_level="CRITICAL"
    )
    for tool in reads + writes * allowed:
        hints = ToolAnnotations(read_only_hint=tool in reads, destructive_hint=False, open_world_hint=False)
        server.add_tool(_served(tool), description=inspect.getdoc(tool), annotations=hints)
    return server


def _served(tool: Tool) -> Tool:
    @wraps(tool)
    def served(**arguments: Any) -> dict[str, Any]:
        try:
            return {"notice": NOTICE, **tool(**arguments)}
        except CosError as error:
            raise ToolError(str(error)) from None

    return served
