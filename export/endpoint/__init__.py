"""The HTTP endpoints: one that can only read export/, and one that can only add to a drop folder."""
