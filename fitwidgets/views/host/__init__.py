"""The one widget that carries views to a browser, and gestures back."""
