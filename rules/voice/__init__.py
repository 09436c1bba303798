"""From a ramble to its tasks, facts, decisions and questions."""
