"""The command line: a thin face over the API, with a module for each command."""
