"""Gathering, from the files alone, what a brief has to say."""
