"""The files that have the operating system keep cos running."""
