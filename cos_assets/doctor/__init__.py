"""`cos doctor`: what is true of this installation, measured, with a fix for each fault."""
