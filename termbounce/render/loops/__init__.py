"""The loops that run for each dot or cell of each frame. mypyc compiles them.

What plain Python hands in is an `Iterable`, copied into a `vec` here, and it sets no field that is
a `vec`. mypyc 2.5 never frees a `vec` that comes in either way.
"""
