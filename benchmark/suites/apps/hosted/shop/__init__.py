"""The Django application behind the admin. The same code runs on every release."""
