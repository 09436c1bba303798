"""Who a sender is, how far the operator trusts them, and what became of each message."""
