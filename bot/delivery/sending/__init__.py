"""Making requests to Discord: the ways there, the budget, and trying again."""
