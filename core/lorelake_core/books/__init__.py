"""Adventure PDFs: their pages, the readings of them, and the checks and corrections of those readings."""
