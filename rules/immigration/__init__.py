"""Immigration and legal dates: reminders and questions, and never advice."""
