"""The step, in plain typed Python that mypyc compiles. It imports nothing else of termbounce."""
