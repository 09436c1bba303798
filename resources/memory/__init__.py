"""The fact ledgers, the profile and the questions, as files in the data home."""
