"""Reading the data home itself, for the domains that live on facts, contacts and open items."""
