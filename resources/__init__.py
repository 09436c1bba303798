"""Everything that touches the world: the data home, ledgers, mail servers, files and secrets."""
