"""Keeping contacts and the policy, importing address books, and looking out for direct senders."""
