"""Views of a Funnel."""
