"""Reading memos, and turning speech into text on this machine."""
