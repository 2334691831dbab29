"""Durable sending, for mail and chat: claiming a message, trying it again, and the thread."""
