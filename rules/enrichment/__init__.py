"""What a model may be shown and asked, and which of its words may be believed."""
