"""Search over facts, the profile, stored records and briefs, by an index that may be deleted at any time."""
