"""Reading measurements from CSV files and Apple Health exports."""
