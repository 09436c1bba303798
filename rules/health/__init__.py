"""Visits, questions for clinicians, medicines and measurements. Nothing here diagnoses or scores."""
