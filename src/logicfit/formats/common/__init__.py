"""What all file formats share: opening and writing files, tables and numbers."""
