"""What people decided about words, with its import and export."""
