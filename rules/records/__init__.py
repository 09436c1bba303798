"""The frozen records that pass between stages and are stored in the data home."""
