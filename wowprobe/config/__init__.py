"""TOML, environment and flags into typed settings."""
