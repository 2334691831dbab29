"""Posts to a club's Discord, Slack or Telegram group."""
