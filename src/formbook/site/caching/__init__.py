"""Answering a request again from memory, while nothing that its answer came from has changed."""
