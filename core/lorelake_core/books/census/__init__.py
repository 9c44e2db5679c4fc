"""The offline census: a second, short reading of a book that uses none of the layout reader's judgement."""
