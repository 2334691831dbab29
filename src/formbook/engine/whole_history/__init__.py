"""Rémi Coulom, Whole-History Rating (2008): every rating on every day, fitted all at once.

Inside this package a strength is in log-odds, and only `smoothed.py` speaks of rating points.
"""
