"""The interface between analyses and models of any kind."""
