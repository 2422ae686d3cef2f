"""What a student has made: how it is recorded, kept and read back."""
