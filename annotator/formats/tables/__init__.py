"""Rows and columns, from CSV or a workbook."""
