"""The `permhooks` command, a module for each subcommand."""
