"""Text that books and maps alike need: decoded from files, split into words, and made fit to show."""
