"""These rules run by themselves: turns and rounds move on, and questions get their defaults."""
