"""The four checks: the part of matching that each kind of rule brings."""
