"""What views are drawn with: axes, charts and fields."""
