"""What every layer stands on: checked input, frozen values and the holder that views share."""
