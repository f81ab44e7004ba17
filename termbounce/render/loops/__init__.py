"""The loops that run for each dot or cell of each frame. mypyc compiles them."""
