"""A set in one file, which holds no pickle and so runs no code when it is opened. See docs/save.md."""
