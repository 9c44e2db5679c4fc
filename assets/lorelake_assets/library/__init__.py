"""The files that a lake is made from: its settings and audits, the scan of its folders, and each file's identity."""
