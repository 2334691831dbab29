"""What a public site gives out: picture cards, feeds, embeds and cross-origin reads."""
