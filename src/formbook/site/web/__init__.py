"""What the pages, the desk and the API share."""
