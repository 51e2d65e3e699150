"""The `deskbell` command: a module for each subcommand or group."""
