"""Mail that lies in files: Maildirs, mboxes and saved messages."""
