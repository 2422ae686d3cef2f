"""Views of a logistic regression."""
