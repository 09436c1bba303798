"""What leaves the pipeline: the brief, its publication, and the ways a phone fetches it."""
