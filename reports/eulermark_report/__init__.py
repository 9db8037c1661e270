"""Turns eulermark records into one HTML page, with its figures and tables as files."""
