"""Calls and commands -> what they would do."""
