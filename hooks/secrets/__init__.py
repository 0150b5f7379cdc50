"""What is a credential, and where the known ones are. Only around.py looks beyond a text."""
