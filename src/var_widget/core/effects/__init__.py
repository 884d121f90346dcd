"""What effects ask of models, and the answers that any model can give through its predictions."""
