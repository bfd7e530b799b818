"""Pictures, animations, tables and handouts as files."""
