"""A module for each subcommand, with a click `command`."""
