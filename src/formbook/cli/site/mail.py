"""formbook site mail"""
