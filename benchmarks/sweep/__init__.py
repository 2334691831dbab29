"""Every call, command, page and route, on awkward shapes of data, at three sizes."""
