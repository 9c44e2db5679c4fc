"""The files that a lake is made from: its settings, the scan of its folders, and each file's identity."""
