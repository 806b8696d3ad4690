"""What all pages share: access checks, form fields, downloads and the writing of numbers."""
