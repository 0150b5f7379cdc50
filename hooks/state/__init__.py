"""What is remembered between calls: the ledger, grants, session notes and the audit log."""
