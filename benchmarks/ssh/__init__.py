"""termbounce over real OpenSSH on a slow link: `python -m benchmarks.ssh`."""
