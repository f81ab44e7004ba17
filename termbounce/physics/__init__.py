"""Arrays in, arrays out: everything that moves the balls."""
