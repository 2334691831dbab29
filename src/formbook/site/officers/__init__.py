"""The pages for officers and the admin."""
