"""Text handling that books and maps share: decoding, folding, plurals, line joining and display."""
