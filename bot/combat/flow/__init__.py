"""What happens by itself: turns and rounds moving on, standing answers and defaults."""
