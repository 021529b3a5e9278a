"""Games that are plain Python functions: a second way to fill the same batches.

`authoring` has what a game's author imports. `playing` runs in worker processes, and imports
little, so that they start soon. The other modules make a `PlainGame` of a function, and drive
those workers.
"""
