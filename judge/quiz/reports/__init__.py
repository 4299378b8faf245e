"""What a teacher is given after marking: measures, pages and exports."""
