"""Run by test_real_sdk.py in an environment of its own, which the SDK passes on to the client."""

import asyncio
import json
import sys

from claude_agent_sdk import ClaudeSDKClient

from permhooks.sdk import Approve, Guard, Refuse
from permhooks.sdk.claude import AgentGuard

RULES = '[[deny]]\ncommand = "touch denied"\n[[ask]]\ncommand = "touch ask*"'
ANSWERS = {
    "touch ask-yes": True,
    "touch ask-no": Refuse("Not today."),
    "touch ask-change": Approve(input={"command": "touch changed"}),
    "touch ask-worse": Approve(input={"command": "touch denied"}),
}
asked = []


async def confirm(request):
    asked.append(request.input["command"])
    return ANSWERS[request.input["command"]]


async def main():
    guard = AgentGuard(Guard(".", rules_text=RULES), confirm)
    async with ClaudeSDKClient(
        guard.options(allowed_tools=["Bash"], permission_mode="default")
    ) as client:
        await client.query(sys.argv[1])
        async for _ in client.receive_response():
            pass
    print(json.dumps(asked))


asyncio.run(main())
