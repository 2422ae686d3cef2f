"""Views of a regression on several predictors."""
