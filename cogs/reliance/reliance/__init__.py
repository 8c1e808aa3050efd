"""/reliance, with a module for each subcommand."""
