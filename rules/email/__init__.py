"""The email domain: its envelope, and how a message is judged."""
