"""The clients that run on the phone, and what they need to know to reach the endpoints."""
