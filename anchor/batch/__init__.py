"""One run per row of a spreadsheet, with a journal."""
