"""From frames of activity to sessions."""
