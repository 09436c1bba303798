"""The personal model: from windows of evidence to deltas, and from deltas to a snapshot."""
