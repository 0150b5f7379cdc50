"""Shell text -> syntax tree -> the commands it would run."""
