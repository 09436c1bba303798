"""The fold from append-only evidence and corrections to the items that are open now."""
