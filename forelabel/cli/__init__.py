"""The `forelabel` command. `main` lists the subcommands, and each is a module in `commands`."""
