"""What the operator tells cos: facts, the dates in them, the profile, and questions."""
