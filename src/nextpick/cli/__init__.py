"""The command line: one module per command. Each imports its work late, so help is instant."""
