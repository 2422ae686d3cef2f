"""Views of a Regression or Simulation."""
