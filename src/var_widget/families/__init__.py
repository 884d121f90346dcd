"""The kinds of model. Each implements `core.family.Family`, and analyses know no more of it than that."""
