"""A `.varset` file is a zip archive. It holds no pickle, so it runs no code when it is opened.

Its member `set.json` has `"format": "var-widget set"`, `"version": 1` and the `"content"`. There, each value
that JSON lacks is an object with one key that says what it is. `{"array": 3}` stands for the NumPy file
`3.npy` in the archive, and `{"record": [name, fields]}` for one of the records in `saving/records.py`.

A damaged, foreign or newer file is refused, and so is one that is too large for the free memory.
"""
