"""What each command does. `termbounce run` is the function `run` of the module `run`, and so on."""
