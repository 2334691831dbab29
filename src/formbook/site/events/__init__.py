"""Cups, leagues and club nights: who is in each, and who plays whom."""
