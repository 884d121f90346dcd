"""Scorecards: one as a classifier with its exports, and many as arrays."""
