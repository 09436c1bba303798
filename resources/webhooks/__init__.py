"""Messages that arrive by HTTP: who may post one, how it waits, and how the collector reads it."""
