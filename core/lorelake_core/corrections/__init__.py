"""The corrections file, whose entries name books and maps alike."""
