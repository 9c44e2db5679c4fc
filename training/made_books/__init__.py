"""Made-up adventure and rule books with known labels, for fitting the offline reader."""
