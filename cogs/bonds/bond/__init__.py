"""/bond, with a module for each subcommand or close family."""
