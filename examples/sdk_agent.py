"""An agent on the Claude Agent SDK, guarded by the rules of the current project.

pip install '.[sdk]'
python examples/sdk_agent.py 'Summarise this project'
"""

import asyncio
import sys

from claude_agent_sdk import ClaudeSDKClient, ResultMessage

from permhooks.sdk import Guard, ask_in_terminal
from permhooks.sdk.claude import AgentGuard


async def main(prompt):
    guard = AgentGuard(Guard("."), confirm=ask_in_terminal)
    async with ClaudeSDKClient(guard.options(permission_mode="default")) as client:
        await client.query(prompt)
        async for message in client.receive_response():
            if isinstance(message, ResultMessage):
                print(message.result)


if __name__ == "__main__":
    asyncio.run(main(" ".join(sys.argv[1:]) or "Summarise this project."))
