"""The limits on incoming mail, which its readers enforce and its reasons quote."""

from datetime import timedelta

# The most that Gmail takes, and more than most providers send.
LARGEST_MESSAGE = 50_000_000
LARGEST_WITHOUT_ATTACHMENTS = 5_000_000
MOST_PARTS = 100
# This bounds both the lines and the HTML tags.
MOST_PIECES = 100_000
LONGEST_TEXT = 300_000
MOST_RESULTS = 200
# There is room for the most results, each on a long line.
LONGEST_WORDS = 30_000
# Past this, mail from addresses that the site doesn't know is kept off the desk.
MOST_STRANGERS_IN_AN_HOUR = 60
# An older message waits for an officer, since its results may have been entered by other means.
OLDEST_MESSAGE = timedelta(days=7)
