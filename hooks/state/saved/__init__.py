"""Copies of files as they were before a call. The rest of permhooks uses saved_files.py."""
