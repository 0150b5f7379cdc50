"""The rule language: its model, its loader, the layers and the built-in packs."""
