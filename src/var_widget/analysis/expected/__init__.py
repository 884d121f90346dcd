"""What to expect of a model on new rows, even if it was picked from the set for its score."""
