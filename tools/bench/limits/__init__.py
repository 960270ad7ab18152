"""What the command costs on large input, and on input that it must refuse."""
