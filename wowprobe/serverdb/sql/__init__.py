"""Applies MySQL scripts to an in-memory SQLite database.

splitter cuts a file into statements, script keeps those that matter, and session runs them:
schema for the shape of tables, writes for their rows, and queries for whatever must be computed.
Only changes, introspection and translate use sqlglot. They are imported when first needed.
"""
