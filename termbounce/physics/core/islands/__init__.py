"""Bodies that lean on each other, are joined, or feel forces that vary, solved tick by tick."""
