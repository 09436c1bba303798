"""Reading public web pages, and nothing on the operator's own network."""
