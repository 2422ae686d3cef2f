"""The bar: constant, model, true model and zero loss on one line."""
