"""The offline reader, which finds keyed areas from how a book is typeset."""
