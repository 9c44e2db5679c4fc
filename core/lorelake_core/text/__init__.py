"""Text handling that books and maps share: decoding, folding, plurals and display."""
