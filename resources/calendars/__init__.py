"""Reading calendar files and subscriptions."""
