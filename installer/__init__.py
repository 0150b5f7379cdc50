"""Registering the hook with Claude Code, and finding out whether it is alive."""
