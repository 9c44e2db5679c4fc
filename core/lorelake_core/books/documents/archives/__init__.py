"""Books inside a ZIP or a PDF portfolio. Each has a path that goes on from its archive's: `bundle.zip/maps/a.pdf`."""
