"""What is printed for a class, and reading what a teacher types in: answers, class lists and word lists."""
