"""Fill in poems' details from a spreadsheet, and offer the present ones as a spreadsheet."""
