"""Reading frames of activity, and finding them again once they are stored."""
