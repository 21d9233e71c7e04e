"""What a few formats share, or one has too much of for its own file."""
