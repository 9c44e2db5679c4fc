"""PDFs to pages of styled lines, in the order a person reads them."""
